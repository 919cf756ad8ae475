#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Every build system with every layout and way to name the compiler.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/build_systems.sh"

for system in make autotools cmake cmake_ninja meson; do
	for cc in "" "ccache gcc" "$(command -v gcc)"; do
		name="$system, CC=$cc"
		check "$name, out of tree" fits $system out configured "$cc"
		check "$name, configured by --build" fits $system out afresh "$cc"
		# Meson refuses to build in tree.
		[ $system = meson ] || check "$name, in tree" fits $system . configured "$cc"
	done
done
finish
