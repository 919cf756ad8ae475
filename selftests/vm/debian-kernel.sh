#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# debian-kernel.sh ARCH SERIES: prints a folder that holds `vmlinuz` and the headers `build` of
# Debian's latest kernel in a series, such as `arm64 6.12`. The packages are downloaded and
# unpacked once, and nothing is installed.

# shellcheck source=selftests/vm/common.sh
. "$(dirname "$0")/common.sh"

arch=$1
series=$2
kernel=$GUESTS/$arch-$series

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
	[ "$HOST_ARCH" = "$arch" ] || update_lists "$HOST_ARCH"
	headers=$(headers_package)
	release=${headers#linux-headers-}
	echo "Downloading Linux $release"
	apt_for "$arch" apt-get -q download "$headers" "$(dependency "$headers" common$)" \
		"linux-image-$release-unsigned"
	# kbuild's tools run here, whatever they build for.
	apt_for "$HOST_ARCH" apt-get -q download "$(dependency "$headers" ^linux-kbuild-)"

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

download_once "$kernel" unpack
