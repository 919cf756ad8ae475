#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# debian-kernel.sh ARCH SERIES: prints a folder that holds `vmlinuz` and the headers `build` of
# Debian's latest kernel in a series, such as `arm64 6.12`. The packages are downloaded and
# unpacked once; nothing is installed, and the system's apt state is left alone.

set -eu -o pipefail
shopt -s inherit_errexit

arch=$1
series=$2
cache=${SBO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sbo}/kernels
kernel=$cache/$arch-$series
host=$(dpkg --print-architecture)

# apt_for ARCH TOOL ARGUMENT...: runs an apt tool as if on an empty system of that architecture.
apt_for()
{
	local state=$cache/apt-$1

	"$2" -qq -o APT::Architecture="$1" -o APT::Architectures="$1" -o APT::Sandbox::User=root \
		-o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null \
		-o Dir::Cache="$state" -o Acquire::Languages=none -o Acquire::Retries=3 "${@:3}"
}

# Only Debian's own archive matters, so another source that fails is no reason to stop.
update_lists()
{
	mkdir -p "$cache/apt-$1/lists/partial"
	apt_for "$1" apt-get update || true
}

# dependency PACKAGE REGEX
dependency()
{
	apt_for "$arch" apt-cache depends "$1" | sed -n 's/^ *Depends: //p' | grep -E "$2"
}

# Exact versions leave the archive, so start from the metapackage.
headers_package()
{
	local meta

	for meta in "linux-headers-$series-$arch" "linux-headers-$arch"; do
		dependency "$meta" "^linux-headers-${series//./\\.}\." 2>/dev/null && return
	done
	echo "apt's sources offer no Linux $series for $arch." >&2
	return 1
}

unpack()
{
	local headers release deb

	update_lists "$arch"
	[ "$host" = "$arch" ] || update_lists "$host"
	headers=$(headers_package)
	release=${headers#linux-headers-}
	echo "Downloading Linux $release" >&2
	apt_for "$arch" apt-get download "$headers" "$(dependency "$headers" common$)" \
		"linux-image-$release-unsigned"
	# kbuild's tools run here, whatever they build for.
	apt_for "$host" apt-get download "$(dependency "$headers" ^linux-kbuild-)"

	for deb in linux-headers-*.deb linux-kbuild-*.deb; do
		dpkg-deb -x "$deb" .
	done
	# tar stops before the modules, which dpkg-deb takes for an error.
	{ dpkg-deb --fsys-tarfile linux-image-*.deb 2>/dev/null || true; } |
		tar -xO --occurrence "./boot/vmlinuz-$release" >vmlinuz
	rm ./*.deb
	sed -i "s, /usr/src/, $kernel/usr/src/," "usr/src/$headers/Makefile"
	ln -s "usr/src/$headers" build
}

mkdir -p "$cache"
exec 9>"$cache/lock"
[ -d "$kernel" ] || flock 9
if [ ! -d "$kernel" ]; then
	rm -rf "$kernel.new"
	mkdir "$kernel.new"
	cd "$kernel.new"
	unpack >&2
	mv "$kernel.new" "$kernel"
fi
echo "$kernel"
