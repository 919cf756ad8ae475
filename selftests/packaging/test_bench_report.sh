#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# The benchmark's tables, from made-up results: a wrong verdict would be published.
# shellcheck source=selftests/harness/tap.sh
. "$(dirname "$0")/../harness/tap.sh"

# speeds PROGRAM BUILD FIRST SECOND: its speedups on two inputs.
speeds()
{
	mkdir -p "$1"
	printf 'speed together %s %s %s 0.001 0.5\n' first "$2" "$3" second "$2" "$4" >>"$1/together"
}

report()
{
	awk -v view=tables -f "$TOP/selftests/bench/harness/results.awk" \
		-f "$TOP/selftests/bench/harness/report.awk" "$@" >tables
}

speeds ahead O2 1 1
speeds ahead v3 1 4
speeds ahead pgo 3 1
speeds ahead sbo 2 4.5
speeds behind O2 1 1
speeds behind v3 0.9 0.9
speeds behind sbo 0.98 0.5
speeds broken O2 1 1
echo 'wrong sbo' >>broken/together

chooses_best_by_geometric_mean()
{
	report ahead/together
	contains tables '^\| ahead .* 2\.00 \| \*\*3\.00\*\* \| 1\.500 '
	contains tables 'over the best static build \| ≥ 1\.07 \| 1\.500 \| met'
}

names_each_miss()
{
	report ahead/together behind/together
	contains tables 'Each program over its best.* behind 0\.700 \| \*\*missed'
	contains tables 'Each input.* behind first 0\.980, behind second 0\.500.* \*\*missed'
	contains tables 'over the best static build \| ≥ 1\.07 \| 1\.025 \| \*\*missed'
}

hides_no_failure()
{
	report ahead/together broken/together
	contains tables '^- broken: .sbo. gave the wrong output'
	contains tables 'over the best static build \| ≥ 1\.07 \| - \| not measured'
	contains tables 'Each program over its best.* 1 not measured \| \*\*missed'
}

refuses_unknown_words()
{
	exits 2 "$TOP/selftests/bench/run" time no-such-program
	contains stderr no-such-program
	exits 2 "$TOP/selftests/bench/run" -j 0
}

check "the best static build is the one with the best mean" chooses_best_by_geometric_mean
check "a missed target names the cases that miss it" names_each_miss
check "a broken build meets no target" hides_no_failure
check "the driver refuses what it does not know" refuses_unknown_words
finish
