#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# sysroot.sh ARCH: prints a root folder with sboctl's libraries, busybox and jq for that
# architecture. For this machine's own, that is /.

# shellcheck source=selftests/vm/common.sh
. "$(dirname "$0")/common.sh"

arch=$1
mapfile -t wanted < <("$TOP/scripts/packages.sh" list build | grep ^lib)
wanted+=(busybox-static jq)

unpack()
{
	local packages deb link

	update_lists "$arch"
	echo "Downloading libraries for $arch guests"
	# Some of them depend on whole interpreters, which nothing here runs. The cross
	# compiler has its own libc6-dev.
	mapfile -t packages < <(apt_for "$arch" apt-get --simulate --no-install-recommends install \
		"${wanted[@]}" | awk '$1 == "Inst" { print $2 }' |
		grep -E '^(lib|zlib|busybox|jq)|-dev$' |
		grep -Ev 'python|perl|icu|ssl|sqlite|db5|libc6-dev')
	apt_for "$arch" apt-get -q download "${packages[@]}"
	for deb in *.deb; do
		dpkg-deb -x "$deb" .
	done
	rm -r ./*.deb usr/share/doc
	find . -lname '/*' | while read -r link; do
		ln -sfr ".$(readlink "$link")" "$link"
	done
}

if [ "$arch" = "$HOST_ARCH" ]; then
	echo /
else
	download_once "$GUESTS/$arch-root-$(echo "${wanted[@]}" | cksum | cut -d' ' -f1)" unpack
fi
