#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# sboctl optimize, then a rebuild from its plan, once on each build system. Every build is
# parallel and has a shared library. stress_build_systems.sh tries the other combinations.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/build_systems.sh"

check "Make, out of tree, with ccache" fits make out configured "ccache gcc"
check "Autotools with libtool, in tree" fits autotools . configured
check "CMake, configured with the compiler's absolute path" fits cmake out configured
check "Meson with Ninja, which finds ccache by itself" fits meson out configured
finish
