#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# What SBO costs a program that has nothing to gain.
# shellcheck source=selftests/bench/harness/targets.sh
. "$(dirname "$0")/harness/targets.sh"

# speedup ARGUMENT...: of the versioned program over the plain one.
speedup() {
	paired -r 5 "./plain $*" "./versioned $*" | awk 'NR == 2 { print $1 }'
}

# extra_memory THREADS: the median of several runs, since placement is random.
extra_memory() {
	for _ in 1 2 3 4 5 6 7; do
		echo $(($(./versioned "$1" 1000 100) - $(./plain "$1" 1000 100)))
	done | sort -n | sed -n 4p
}

# Alternating batches cancel drift.
extra_start_up() {
	for _ in 1 2 3 4 5 6 7 8 9; do
		hyperfine -N --runs 200 --export-json times.json './plain 1 1 1' './versioned 1 1 1' &>/dev/null
		jq '(.results[1].median - .results[0].median) * 1e6' times.json
	done | sort -g | sed -n 5p
}

# cpu_seconds THREADS: the least of several runs, in which each thread makes very short calls.
cpu_seconds() {
	local TIMEFORMAT=%U

	for _ in 1 2 3 4 5; do
		{ time ./versioned "$1" 100000000 2 >/dev/null; } 2>&1
	done | sort -n | sed -n 1p
}

begin_section 'Overhead' <<'END'
`selftests/bench/overhead/calls.c`, whose one function is a chain of multiplications, with four
versions and no training against plain `-O2`. Memory is the process's private pages.
END
gcc -O2 -pthread -o plain "$BENCH/overhead/calls.c"
sbo-cc -O2 -pthread -o versioned -fmultiver_funcs=chain -fmultiver_versions=base,o3,v3,v4 \
	"$BENCH/overhead/calls.c"
# Assigned first: in an argument, a failed measurement would leave a negative figure, and a "met".
short=$(speedup 1 500000 1000)
long=$(speedup 1 5000 100000)
target 'Nothing to gain, calls of 1,000 steps' '<' 0.5 %.2f%% "100 / $short - 100"
target 'Nothing to gain, calls of 100,000 steps' '<' 0.5 %.2f%% "100 / $long - 100"
target 'Start-up' '<' 50 '%.0f µs' "$(extra_start_up)"
one=$(extra_memory 1)
target 'Memory at start-up' '<' 64 '%.0f KiB' "$one"
target 'Memory for each thread' '<' 8 '%.1f KiB' "($(extra_memory 201) - $one) / 200"
target 'Cost of a short call with two threads, over one' '<' 5 %.1f%% \
	"50 * $(cpu_seconds 2) / $(cpu_seconds 1) - 100"
