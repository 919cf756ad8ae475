#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Random programs give plain GCC's results in every version.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/differential.sh"

resume_verdicts
compare_csmith build_guided 1 200
compare_csmith build_rewritten 1 200
compare_csmith build_presets 1 2000
finish
