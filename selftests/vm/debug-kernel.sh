#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# debug-kernel.sh: like debian-kernel.sh, for a small arm64 kernel with KASAN, lockdep, kmemleak
# and fault injection, built once from Debian's linux-source or $LINUX_SOURCE. The folder also
# holds the `source`.

set -eu -o pipefail
shopt -s inherit_errexit
unset O MAKEFLAGS

fragment=$(realpath "$(dirname "$0")/debug.config")
cache=${SBO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sbo}/kernels
kernel=$cache/arm64-debug

kbuild()
{
	make -s -C source O="$kernel/build" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- "$@"
}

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
	kbuild tinyconfig >/dev/null
	cat "$fragment" >>build/.config
	kbuild olddefconfig 2>/dev/null
	if grep ^CONFIG "$fragment" | grep -Fxvf build/.config; then
		echo "The kernel's configuration did not take the lines above."
		exit 1
	fi
	kbuild -j"$(nproc)" Image modules
	cp build/arch/arm64/boot/Image vmlinuz
	cp "$fragment" fragment
}

mkdir -p "$kernel"
cd "$kernel"
exec 9>lock
flock 9
cmp -s "$fragment" fragment || build >&2
echo "$kernel"
