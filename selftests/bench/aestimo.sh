#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# How faithfully Aestimo replays decisions, and what it costs.
# shellcheck source=selftests/bench/harness/targets.sh
. "$(dirname "$0")/harness/targets.sh"

write_logs() {
	awk 'BEGIN {
		for (n = 0; n < 100; n++) {
			for (i = 0; i < 100000; i++)
				printf "file%d.c:main.caller%d@%d:5.callee%d@12:9 %s\n", i % 97, i / 50,
				       i % 50, i, rand() < 0.3 ? "yes" : "no" >(n ".log")
			close(n ".log")
		} }'
}

fidelity() {
	local study

	"$BENCH/aestimo/study" "$1" >/dev/null
	for study in inlining if-conversion; do
		target "Decisions replayed: $1, $study" ≥ 99 %.1f%% "$(jq \
			".studies[\"$study\"].fidelity | 100 * .replayed / .arose" \
			"$O/studies/$1-results/report.json")"
	done
}

begin_section Aestimo <<'END'
Fidelity is over the logged decisions that arise again in the replay. Aestimo's own time is the CPU
time of `sboctl`, without its children, over the length of a whole study of Lua.
END
rm -rf "$O/studies/lua-results"
start=$EPOCHREALTIME
STUDY_PREFIX="perf stat -x, -o $PWD/own -i -e task-clock" "$BENCH/aestimo/study" lua >/dev/null
target 'Time outside builds and runs' '<' 5 %.1f%% \
	"$(awk -F, '/task-clock/ { print $1 }' own) / 10 / ($EPOCHREALTIME - $start)"
fidelity bzip2
fidelity flac
fidelity lua
write_logs
/usr/bin/time -f '%e %M' -o usage sboctl aestimo metrics --json ./*.log >/dev/null
read -r seconds kibibytes <usage
rm ./*.log
target "\`metrics\` on 100 logs of 100,000 choices" '<' 3 '%.1f s' "$seconds"
target 'Its memory' '<' 300 '%.0f MB' "$kibibytes * 1.024 / 1000"
