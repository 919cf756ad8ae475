#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# build-programs.sh ARCH SUITE...: builds what those suites run against the module, and prints
# the build folder. For another architecture than this machine's, that includes SBO itself.

# shellcheck source=selftests/vm/common.sh
. "$(dirname "$0")/common.sh"

arch=$1
build=$O/guest/$arch
settings=(O="$build")

# Nothing that is built here is timed, but for the library, which chooses its own flags.
cross_build()
{
	local triplet=${MACHINE[$arch]}-linux-gnu root quick=(CFLAGS=-O0 CXXFLAGS=-O0)

	root=$("$VM/sysroot.sh" "$arch")
	settings+=(CROSS_COMPILE="$triplet-" CPPFLAGS="-idirafter $root/usr/include \
		-idirafter $root/usr/include/$triplet" LDFLAGS="-L$root/usr/lib/$triplet \
		-L$root/lib/$triplet \
		-Wl,-rpath-link,$root/usr/lib/$triplet:$root/lib/$triplet")
	export PKG_CONFIG_SYSROOT_DIR=$root
	export PKG_CONFIG_LIBDIR=$root/usr/lib/$triplet/pkgconfig:$root/usr/share/pkgconfig
	make -s -C "$TOP/lib" "${settings[@]}"
	# The plugin runs on this machine.
	make -s -C "$TOP/gccflags" "${settings[@]}" "${quick[@]}" LDFLAGS=
	make -s -C "$TOP/controller" "${settings[@]}" "${quick[@]}"
}

lock "$build.lock"
mkdir -p "$build"
if [ "$arch" = "$HOST_ARCH" ]; then
	ln -sfn -t "$build" "$O"/{bin,include,lib,obj}
else
	cross_build >&2
fi
for suite in "${@:2}"; do
	make -s -C "$TOP/selftests/$suite" -f "$VM/programs.make" guest "${settings[@]}" >&2
done
echo "$build"
