#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# What sbo-cc costs a file in which nothing is versioned.
# shellcheck disable=SC2154 # set by load_recipe
set -euo pipefail
# shellcheck source=selftests/bench/harness/recipe.sh
. "$(dirname "$0")/harness/recipe.sh"
# shellcheck source=selftests/bench/harness/builds.sh
. "$BENCH/harness/builds.sh"

# measure FILE ROUNDS
measure() {
	local compile="-O2 -c $1 -o /dev/null"

	paired -r "$2" "gcc $compile" "sbo-cc -fmultiver_funcs=elsewhere $compile" |
		awk -v file="$1" -v lines="$(wc -l <"$1")" '
		NR == 1 { plain = $3 }
		NR == 2 {
			extra = 100 / $1 - 100
			printf "| `%s`, %d lines, %.0f ms | < 2%% | %+.1f%% ± %.1f | %s |\n", file, lines,
			       1000 * plain, extra, 100 * $2, extra < 2 ? "met" : "**missed**"
		}'
}

use_built_tools
need_sbo
load_recipe lua
cd "$tree/src"
cat <<'END'
### Compile time

The CPU time that `sbo-cc` adds to `gcc -O2` on three of Lua's files, when the function that it is
told to version is in another file. The two compilers run together.

| Measure | Target | Measured | Verdict |
|---|---|---|---|
END
measure lmem.c 30
measure ltable.c 12
measure lvm.c 4
