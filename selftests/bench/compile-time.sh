#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# What sbo-cc costs a file in which nothing is versioned.
# shellcheck disable=SC2154 # set by load_recipe
# shellcheck source=selftests/bench/harness/targets.sh
. "$(dirname "$0")/harness/targets.sh"

# measure FILE ROUNDS
measure() {
	local compile="-O2 -c $tree/src/$1 -o /dev/null" seconds speedup

	paired -r "$2" "gcc $compile" "sbo-cc -fmultiver_funcs=elsewhere $compile" >timings
	{ read -r _ _ seconds && read -r speedup _; } <timings
	target "\`$1\`, which takes $(printf %.2f "$seconds") s" '<' 2 %.1f%% "100 / $speedup - 100"
}

load_recipe lua
begin_section 'Compile time' <<'END'
The CPU time that `sbo-cc` adds to `gcc -O2` on three of Lua's files, when the function that it is
told to version is in another file. The two compilers run together.
END
measure lmem.c 30
measure ltable.c 12
measure lvm.c 4
