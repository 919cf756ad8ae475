#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Random programs give plain GCC's results in every version. stress_csmith.sh runs more.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/differential.sh"

compare_csmith build_presets 1 15
compare_csmith build_guided 101 5
finish
