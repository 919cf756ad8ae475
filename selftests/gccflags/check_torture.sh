#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# A sample of GCC's execution tests passes in every version. stress_torture.sh runs them all.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/differential.sh"

require unpack_torture
compare_torture build_presets 30
compare_torture build_guided 110
compare_torture build_rewritten 170
finish
