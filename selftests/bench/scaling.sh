#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# How SBO's tools grow with the size of a project.
#
#   scaling.sh [FILES...]    the sizes of the projects; 10, 100 and 1000 by default
set -euo pipefail
# shellcheck source=selftests/bench/harness/recipe.sh
. "$(dirname "$0")/harness/recipe.sh"

O=$(realpath -m "${O:-$TOP/build}")
PATH=$O/bin:$O/selftests/bench:$PATH
work=$O/bench/scaling
sizes=("$@")
(($#)) || sizes=(10 100 1000)
((${#sizes[@]} > 1)) || die "give at least two sizes"

# measure NAME COMMAND...: adds a line of NAME, $files, CPU seconds and peak KiB to the results.
measure() {
	echo "$files files: $1" >&2
	logged "$work/log" /usr/bin/time -o "$work/usage" -f '%U %S %M' "${@:2}"
	awk -v name="$1" -v files="$files" '{ print name "\t" files "\t" $1 + $2 "\t" $3 }' \
		"$work/usage" >>"$work/results"
}

# For commands too quick for the clock: 100 times, and that is what the table shows.
# shellcheck disable=SC2016
measure_100() {
	measure "$1, 100 times" sh -ec 'for _ in $(seq 100); do "$@"; done' sh "${@:2}"
}

# shellcheck disable=SC2016 # the backquotes are Markdown
measure_project() {
	local files=$1 jobs
	jobs=-j$(nproc)

	mkdir "$work/$files"
	cd "$work/$files"
	awk -v files="$files" -f "$BENCH/scaling/generate.awk"
	measure 'Build with `gcc`' make "$jobs" CC=gcc
	measure 'Run that' ./prog
	measure 'Build with `sbo-cc`' make -B "$jobs" CC='sbo-cc -fmultiver_plan=all.plan'
	measure '`sboctl run` that' sboctl run -- ./prog
	measure_100 '`sboctl inspect`' sboctl inspect prog
	measure '`sboctl optimize`' sboctl optimize --build "make $jobs" --clean 'make clean' \
		--run ./prog
}

print_growth() {
	cat <<END
### Large projects

Generated projects with ten functions a file, all of which run. The \`sbo-cc\` build versions one
function in every file. Each cell is from one run, and gives the CPU time of all its processes and
the memory of the largest. The target is that, between the last two sizes, neither grows more than
the project does; the verdict allows 10% for noise.

END
	awk -F '\t' -v sizes="${sizes[*]}" -f "$BENCH/scaling/table.awk" "$work/results"
}

rm -rf "$work"
mkdir -p "$work"
for size in "${sizes[@]}"; do
	measure_project "$size"
done
print_growth
