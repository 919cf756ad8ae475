# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2034,SC2154 # variables are shared with recipes and callers
#
# Turns a recipe in programs/ into a tree that is ready to build and run. A recipe sets:
#
#   source        its Debian source package
#   unpack_options  optional: for dpkg-source
#   build, clean  shell lines that use the `gcc` or `g++` on PATH, at -O2
#   binary        the one file that the run line needs from the build
#   run_files     optional: other files of the tree that it needs
#   run           a shell line that writes only to standard output; {} is the input
#   kinds         three kinds of input
#   workloads     optional: the files in workloads/ that it uses
#   configure()   called once, in the unpacked source
#   make_inputs() called once, in the folder that trees see as data/. It writes train-KIND and
#                 eval-KIND for each kind, and eval-short. It may add `mix`, which does the work
#                 of all the part-* inputs in one process.

BENCH=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
TOP=$(realpath "$BENCH/../..")
CACHE=${SBO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sbo}/bench
shopt -s inherit_errexit
export LC_ALL=C
# The programs' own makefiles must not inherit the options of a `make bench`.
unset MAKEFLAGS MFLAGS MAKELEVEL CC CFLAGS CPPFLAGS LDFLAGS

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

digest() {
	sha256sum | cut -c1-12
}

# attempt COMMAND...: stops the command at its first error, and sets `status`. Calling this, or
# anything that calls it, in a condition would make bash ignore the errors.
attempt() {
	set +e
	(
		set -e
		"$@"
	)
	status=$?
	set -e
}

# logged LOG COMMAND...: shows the command's output only if it fails.
logged() {
	local log=$1 status
	shift
	attempt "$@" >"$log" 2>&1 </dev/null
	((status)) || return 0
	tail -n 20 "$log" >&2
	die "'$*' failed with status $status; its output is in $log"
}

# cached DIR COMMAND...: runs the command in a new DIR, unless it has already succeeded there.
cached() (
	dir=$1
	shift
	mkdir -p "${dir%/*}"
	exec 9>"$dir.lock"
	flock 9
	[[ -e $dir.done && -d $dir ]] && exit
	rm -rf "$dir" "$dir.done"
	mkdir "$dir"
	cd "$dir" || exit
	logged "$dir.log" "$@"
	touch "$dir.done"
)

private_apt() {
	apt-get -q -o Dir::Etc::SourceList="$CACHE/apt/sources.list" -o Dir::Etc::SourceParts=- \
		-o Dir::State::Lists="$CACHE/apt/lists" -o Dir::Cache="$CACHE/apt" "$@"
}

# Source packages need a deb-src line, which the system's own sources usually lack.
update_private_apt() {
	local mirror type keyring=/usr/share/keyrings/debian-archive-keyring.gpg

	# shellcheck disable=SC2016 # apt's own syntax
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
	for type in deb deb-src; do
		echo "$type [signed-by=$keyring] ${mirror:-http://deb.debian.org/debian} bookworm main"
	done >sources.list
	mkdir -p lists/partial archives/partial
	private_apt --error-on=any update
}

download() {
	cached "$CACHE/apt" update_private_apt
	private_apt "$@"
}

# unpack_source PACKAGE DIR [DPKG-SOURCE OPTION...]
unpack_source() {
	cached "$CACHE/sources/$1" download source --download-only "$1"
	dpkg-source --no-copy "${@:3}" -x "$CACHE/sources/$1"/*.dsc "$2"
}

extract_package() {
	download download "$1"
	dpkg-deb -x ./*.deb .
	rm ./*.deb
}

# Prints the folder that holds the files of a binary package.
package() {
	cached "$CACHE/packages/$1" extract_package "$1"
	echo "$CACHE/packages/$1"
}

# job INPUT ARGUMENT...: an input that is a command line, so that one run line serves every mode.
job() {
	echo "${*:2}" >"$1"
}

# repeat COUNT FILE...
repeat() {
	local i

	for ((i = 0; i < $1; i++)); do
		cat "${@:2}"
	done
}

# slice FILE START LENGTH, in KiB
slice() {
	dd if="$1" bs=1K skip="$2" count="$3" status=none
}

english_text() {
	zcat "$(package dict-gcide)/usr/share/dictd/gcide.dict.dz"
}

e_coli_genome() {
	zcat "$(package bowtie-examples)/usr/share/doc/bowtie/examples/genomes/NC_008253.fna.gz"
}

main_programs() {
	basename -s .sh "$BENCH"/programs/*.sh
}

# These check that the results carry over, and stay out of the means.
further_programs() {
	basename -s .sh "$BENCH"/programs/further/*.sh
}

recipe_of() {
	find "$BENCH/programs" -name "$1.sh"
}

configure_tree() {
	unpack_source "$source" tree "${unpack_options[@]}"
	cd tree || exit
	configure
}

# Sets the recipe's variables, and: program, tree (configured, never built), data, train and
# evaluate (inputs, relative to a tree), and tree_key and data_key, which change with the recipe.
load_recipe() {
	program=$1
	[[ -f $(recipe_of "$1") ]] || die "no program '$1'; choose from: $(main_programs | xargs)"
	workloads=() run_files=() unpack_options=()
	# shellcheck source=/dev/null
	. "$(recipe_of "$1")"

	tree_key=$({
		declare -f configure
		echo "$source ${unpack_options[*]} $build"
		(cd "$BENCH/workloads" && cat /dev/null "${workloads[@]}")
	} | digest)
	data_key=$({ declare -f make_inputs && echo "$tree_key $run"; } | digest)
	tree=$CACHE/$program/tree-$tree_key/tree
	data=$CACHE/$program/data-$data_key
	train=("${kinds[@]/#/data/train-}") evaluate=("${kinds[@]/#/data/eval-}")
	cached "${tree%/*}" configure_tree
	cached "$data" make_inputs
}

# fresh_tree DIR: a copy of the loaded program to build in.
fresh_tree() {
	cp -aT "$tree" "$1"
	ln -s "$data" "$1/data"
}
