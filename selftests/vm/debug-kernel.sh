#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# debug-kernel.sh: like debian-kernel.sh, for a small arm64 kernel with KASAN, lockdep, kmemleak
# and fault injection, built once from Debian's linux-source or $LINUX_SOURCE. The folder also
# holds the `source`.

# shellcheck source=selftests/vm/common.sh
. "$(dirname "$0")/common.sh"

fragment=$VM/debug.config
kernel=$GUESTS/arm64-debug

unpack()
{
	local tarballs=(/usr/src/linux-source-*.tar.xz)

	rm -rf source.new
	mkdir source.new
	tar -xf "${LINUX_SOURCE:-${tarballs[-1]}}" -C source.new --strip-components=1
	mv source.new source
}

build()
{
	echo "Building a kernel with KASAN and lockdep, which takes some minutes"
	[ -d source ] || unpack
	kbuild arm64 -C source O="$kernel/build" tinyconfig >/dev/null
	cat "$fragment" >>build/.config
	kbuild arm64 -C source O="$kernel/build" olddefconfig 2>/dev/null
	if grep ^CONFIG "$fragment" | grep -Fxvf build/.config; then
		echo "The kernel's configuration did not take the lines above."
		exit 1
	fi
	kbuild arm64 -C source O="$kernel/build" -j"$(nproc)" Image modules
	cp build/arch/arm64/boot/Image vmlinuz
	cp "$fragment" fragment
}

lock "$kernel/lock"
cd "$kernel"
cmp -s "$fragment" fragment || build >&2
echo "$kernel"
