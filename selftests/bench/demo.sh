#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# `make demo`: optimises HMMER 2, then times it on an input that training never saw.
# shellcheck disable=SC2154 # set by load_recipe
set -euo pipefail
# shellcheck source=selftests/bench/harness/recipe.sh
. "$(dirname "$0")/harness/recipe.sh"
# shellcheck source=selftests/bench/harness/builds.sh
. "$BENCH/harness/builds.sh"

# A quarter of the default, so that the whole demo takes under three minutes.
BUDGET=60s

step() {
	printf '\n== %s\n' "$*"
}

use_built_tools
need_sbo
work=$O/demo

step "1/4  Fetching HMMER 2, which searches protein sequences, from Debian's source archive"
load_recipe hmmer2
input=${evaluate[0]}

step "2/4  Building it with its own makefile and gcc -O2"
plain=$(static_build O2)

step "3/4  Optimising it, with no change to its source or makefile"
rm -rf "$work"
mkdir -p "$work"
fresh_tree "$work/hmmer2"
cd "$work/hmmer2"
echo "\$ cd $PWD"
echo "\$ sboctl optimize --budget $BUDGET --build ${build@Q} \\"
echo "    --clean ${clean@Q} --run ${run@Q} \\"
echo "    ${train[*]}"
sboctl optimize --budget $BUDGET --build "$build" --clean "$clean" --run "$run" "${train[@]}"

step "4/4  Comparing the two builds on E. coli proteins that training did not see"
echo "\$ $binary $(<"$input")"
run_on "$plain" "$input" >../plain.out
run_on . "$input" >../sbo.out
cmp ../plain.out ../sbo.out || die "the outputs differ; both are in $work"

paired -r 8 "$(command_for "$plain" "$input")" "$(command_for "$PWD" "$input")" | awk '
	{ printf "%s  %-9s %.3f s\n", NR == 1 ? "\n" : "", NR == 1 ? "gcc -O2" : "SBO", $3 }
	END { printf "\nSpeedup: %.2fx ± %.2f, with identical output.\n", $1, $2 }'
cat <<END

The binary still runs on any $(uname -m) CPU. To see what is in it, and what it chooses here:

  cd $PWD
  $O/bin/sboctl inspect $binary
  $O/bin/sboctl run -- $binary $(<"$input") >/dev/null
END
