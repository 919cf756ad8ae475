# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that source this
#
# What the scripts that prepare guests share. Architectures go by Debian's names.

set -eu -o pipefail
shopt -s inherit_errexit
unset MAKEFLAGS MFLAGS MAKELEVEL

VM=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
TOP=$(realpath "$VM/../..")
O=${O:-$TOP/build}
GUESTS=${SBO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sbo}/kernels
HOST_ARCH=$(dpkg --print-architecture)

declare -A MACHINE=([amd64]=x86_64 [arm64]=aarch64)
declare -A KERNEL_ARCH=([amd64]=x86 [arm64]=arm64)

# lock FILE: held until the script ends.
lock()
{
	mkdir -p "${1%/*}"
	exec 9>"$1"
	flock 9
}

# kbuild ARCH ARGUMENT...
kbuild()
{
	env -u O make -s ARCH="${KERNEL_ARCH[$1]}" CROSS_COMPILE="${MACHINE[$1]}-linux-gnu-" "${@:2}"
}

# apt_for ARCH TOOL ARGUMENT...: runs an apt tool as if on an empty system of that architecture,
# and leaves this system's apt state alone.
apt_for()
{
	local state=$GUESTS/apt-$1

	"$2" -q -o APT::Architecture="$1" -o APT::Architectures="$1" -o APT::Sandbox::User=root \
		-o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null \
		-o Dir::Cache="$state" -o Acquire::Languages=none -o Acquire::Retries=3 "${@:3}"
}

# Only Debian's own archive matters, so another source that fails is no reason to stop.
update_lists()
{
	mkdir -p "$GUESTS/apt-$1/lists/partial"
	apt_for "$1" apt-get -q update || true
}

# download_once FOLDER COMMAND...: fills the folder by running the command in it, unless that has
# succeeded before. Prints its name.
download_once()
{
	[ -d "$1" ] || lock "$GUESTS/lock"
	if [ ! -d "$1" ]; then
		rm -rf "$1.new"
		mkdir "$1.new"
		cd "$1.new"
		"${@:2}" >&2
		mv "$1.new" "$1"
	fi
	echo "$1"
}
