#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# GCC's execution tests pass in every version.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/differential.sh"

resume_verdicts
require unpack_torture
compare_torture build_presets 1
compare_torture build_guided 1
compare_torture build_rewritten 1
finish
