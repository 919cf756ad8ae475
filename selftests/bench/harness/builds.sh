# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2154 # set by load_recipe
#
# The ways to build the loaded program. Each build_* function starts in an empty folder and
# leaves there all that the run line needs.

declare -A CXX_OF=([gcc]=g++ [sbo-cc]=sbo-c++)
BOLT=/usr/lib/llvm-19/bin
# The share of the program's samples that its hot functions cover.
HOT_PERCENT=98

V3='-O3 -march=x86-64-v3'
NATIVE='-O3 -march=native'
# A function and its arguments for each static build.
declare -A STATIC=(
	[O2]='build_plain'
	[unroll]='build_plain -funroll-loops -fprefetch-loop-arrays'
	[O3]='build_plain -O3'
	[v3]="build_plain $V3"
	[v4]='build_plain -O3 -march=x86-64-v4 -mprefer-vector-width=512'
	[native]="build_plain $NATIVE"
	[pgo]="build_pgo 1 $V3"
	[pgo-lto]="build_pgo 3 $NATIVE -flto"
	[clones]='build_clones -O3'
	[bolt]='build_bolt'
)

# Puts the build of SBO in $O, and the timer, on PATH.
use_built_tools() {
	O=$(realpath -m "${O:-$TOP/build}")
	export O PATH=$O/bin:$O/selftests/bench:$PATH
	unset SBO_POLICY SBO_T1 SBO_T2 SBO_MAX_ISA SBO_REPORT
	make -s -C "$BENCH" tools
}

# Lists the static builds, other than -O2, that this CPU can run.
rivals() {
	local isa=() level

	for level in v3 v4; do
		if ld.so --help | grep "x86-64-$level (supported" >/dev/null; then
			isa+=("$level")
		fi
	done
	echo unroll O3 "${isa[@]}" native ${isa[0]:+pgo} pgo-lto clones bolt
}

# command_for DIR INPUT [VARIABLE=VALUE...]: the shell line that runs a build.
command_for() {
	local variables=${*:3}

	echo "cd ${1@Q} && ${variables:+export $variables && }${run//\{\}/$2}"
}

run_on() {
	sh -c "$(command_for "$@")"
}

# wrap NAME COMMAND...: puts the command in ./bin under that name.
wrap() {
	cat >"bin/$1" <<-END
		#!/bin/sh
		PATH=${PATH@Q} exec ${2@Q} "\$@" $(printf '%q ' -ffp-contract=off "${@:3}")
	END
	chmod +x "bin/$1"
}

# compile_with gcc|sbo-cc [FLAG...]: builds in ./tree. The flags come after the program's own.
compile_with() {
	mkdir -p bin
	wrap gcc "$@"
	wrap g++ "${CXX_OF[$1]}" "${@:2}"
	[[ -d tree ]] || fresh_tree tree
	(PATH=$PWD/bin:$PATH && cd tree && sh -c "$build")
}

# keep_program TREE: copies what the run line needs into this folder.
keep_program() {
	local here=$PWD

	(cd "$1" && cp -a --parents "$binary" data "${run_files[@]}" "$here")
}

build_with() {
	compile_with "$@"
	keep_program tree
	rm -r tree bin
}

build_plain() {
	build_with gcc "$@"
}

# build_pgo COUNT FLAG...: trains on the first COUNT inputs.
build_pgo() {
	local input

	compile_with gcc "${@:2}" -fprofile-generate="$PWD/profile"
	for input in "${train[@]:0:$1}"; do
		run_on tree "$input" >/dev/null
	done
	[[ -d profile ]] || die "training wrote no profile"
	(cd tree && sh -c "$clean")
	build_with gcc "${@:2}" -fprofile-use="$PWD/profile"
}

build_clones() {
	local functions

	g++ -shared -fPIC -fno-rtti -isystem "$(gcc -print-file-name=plugin)/include" \
		-o clones.so "$BENCH/harness/clones.cc"
	mapfile -t functions < <(hot_functions)
	build_with gcc "$@" -fplugin="$PWD/clones.so" "${functions[@]/#/-fplugin-arg-clones-}"
}

# BOLT stops at a function whose label addresses are in a table, and says to skip it.
bolt() {
	local skipped

	"$BOLT/llvm-bolt" plain -o "$binary" "$@" 2>complaint && return
	cat complaint
	skipped=$(sed -n 's/^BOLT-ERROR: .* in function \([^/.]*\).*--skip-funcs.*/\1/p' complaint)
	[[ -n $skipped && $* != *"=$skipped.*"* ]] && bolt "$@" --skip-funcs="$skipped.*"
}

build_bolt() {
	local input

	build_with gcc -fno-reorder-blocks-and-partition -Wl,--emit-relocs
	mv "$binary" plain
	bolt -instrument --instrumentation-file="$PWD/profile" --instrumentation-file-append-pid
	for input in "${train[@]}"; do
		run_on . "$input" >/dev/null
	done
	"$BOLT/merge-fdata" profile.* >merged
	bolt -data=merged -reorder-blocks=ext-tsp -reorder-functions=cdsort -split-functions \
		-split-all-cold -icf
}

# digest_outputs DIR [VARIABLE=VALUE...]: one line for each evaluation input.
digest_outputs() {
	local input

	for input in "${evaluate[@]}" data/eval-short; do
		{ run_on "$1" "$input" "${@:2}" 2>/dev/null || echo "status $?"; } | cksum
	done
}

build_and_digest() {
	"$@"
	digest_outputs . >outputs
}

# static_build NAME: prints the folder of a static build, which is made only once.
static_build() {
	local words key

	read -ra words <<<"${STATIC[$1]}"
	key=$({
		echo "$data_key ${words[*]} $HOT_PERCENT"
		declare -f wrap compile_with "${words[0]}"
		gcc -march=native -### -E - 2>&1
	} | digest)
	cached "$CACHE/$program/$1-$key" build_and_digest "${words[@]}"
	echo "$CACHE/$program/$1-$key"
}

# Writes `shares`: each function's percentage of the user time on the training inputs, where
# every input weighs the same. Time in libraries counts towards the total.
profile_functions() {
	local plain input

	plain=$(static_build O2)
	for input in "${train[@]}"; do
		perf record -q -N -e cpu-clock:u -F 10000 -o samples \
			sh -c "$(command_for "$plain" "$input")" >/dev/null ||
			die "perf cannot sample; set the sysctl kernel.perf_event_paranoid to 2"
		perf report -q -i samples --stdio --no-demangle --sort dso,symbol >>reports
	done
	awk -v file="${binary##*/}" -v inputs=${#train[@]} '
		$2 == file && $4 !~ /^0x|@/ { sub(/\..*/, "", $4); share[$4] += $1 / inputs }
		END { for (name in share) print share[name], name }' reports | sort -rn >shares
	[[ -s shares ]] || die "perf found no function of $binary"
	rm samples*
}

function_shares() {
	cached "$CACHE/$program/profile-$data_key" profile_functions
	cat "$CACHE/$program/profile-$data_key/shares"
}

hot_functions() {
	function_shares | awk -v percent=$HOT_PERCENT '
		{ name[NR] = $2; before[NR] = total; total += $1 }
		END { for (i = 1; i <= NR && before[i] < total * percent / 100; i++) print name[i] }'
}

top_five() {
	function_shares | sed -n 1,5p
}

need_sbo() {
	[[ -x $O/bin/sboctl && -x $O/bin/sbo-cc ]] || die "SBO is not built in $O; run make first"
}

build_paper() {
	need_sbo
	build_with sbo-cc -fmultiver_scheme=alternate \
		-fmultiver_funcs="$(top_five | cut -d' ' -f2 | paste -sd,)"
}

build_untrained() {
	need_sbo
	build_with sbo-cc -fmultiver_versions=base,o3,v3,v4 \
		-fmultiver_funcs="$(hot_functions | paste -sd,)"
}

# The tree stays, with its plan, to be looked at. `seconds` holds wall, user and system time.
build_optimized() {
	local TIMEFORMAT='%R %U %S'

	need_sbo
	fresh_tree tree
	{ time (cd tree && sboctl optimize --build "$build" --clean "$clean" \
		--run "$run" "${train[@]}" 2>&1); } 2>seconds
	keep_program tree
}

# build_from_plan DIR: the same build again, from the files that optimize left.
build_from_plan() {
	need_sbo
	fresh_tree tree
	cp "$1"/sbo.p* tree
	[[ ! -f $1/seconds ]] || cp "$1/seconds" .
	compile_with sbo-cc -fmultiver_plan="$PWD/tree/sbo.plan"
	keep_program tree
}
