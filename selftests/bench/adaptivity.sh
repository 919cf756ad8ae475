#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# How well the adaptive policy follows the input and the neighbours.
# shellcheck source=selftests/bench/harness/targets.sh
. "$(dirname "$0")/harness/targets.sh"

build() {
	gcc -O2 -pthread -I"$O/include" -o "$1" "$BENCH"/adaptivity/{"$1",race}.c "$O/lib/libsbo.a" -lm
}

# Sets the figures that race.h describes, from the middle one of three runs.
race() {
	read -r per_phase single even odd < <(for _ in 1 2 3; do "$@"; done | sort -n | sed -n 2p)
}

begin_section 'Following change' <<'END'
Two hand-written versions are registered with the library, which runs without the module. It and
direct calls of each version take turns at the same work, about a millisecond at a time. Each figure
is from the median of three runs. The sources are in `selftests/bench/adaptivity/`.
END
build input
build neighbour
race ./input
target 'Branchy against branch-free, flipping every 200 ms: of the per-phase best' ≥ 95 %.1f%% \
	"100 * $per_phase"
target 'The same, over the best single version' ≥ 1.25 %.2f× "$single"
race ./input steady
target 'Steady input: time lost' '<' 0.5 %.2f%% "100 - 100 * $per_phase"
race ./neighbour
target 'A table against computing again, beside a neighbour that streams: of the per-phase best' \
	≥ 97 %.1f%% "100 * $per_phase"
awk -v alone="$even" -v beside="$odd" 'BEGIN {
	printf "\nThe table runs at %.2f× the speed of computing when alone, and at %.2f× beside the\n",
	       alone, beside
	printf "neighbour, so the winner %s on this machine.\n",
	       (alone > 1) == (beside > 1) ? "does not change" : "changes" }'
