#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016 # jq and the run lines have variables of their own

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/aestimo.sh"

new_project
require make
cp libwork.so plain.so.orig
require experiment 0 even biased folded

check "the summary opens with the verdict" equal "$(head -c 18 "$TMP/stdout")" "The training input"
check "the plain build is left in place" cmp libwork.so plain.so.orig
check "each study has every training on every input" reports '
	(.studies | keys) == ["if-conversion", "inlining", "pgo"] and all(.studies[];
	[.trainings[].name] == ["even", "biased", "folded", "all inputs"] and
	([.trainings[].runs[] | select(.outcome == "ok" and .seconds > 0)] | length) == 12)'
check "every decision is replayed" reports '
	all(.studies["inlining", "if-conversion"].fidelity; .logged > 0 and .replayed == .logged)'
check "a replay's binary follows its log" reports '.studies.inlining.trainings | map(.digest) |
	.[0] == .[1] and .[0] != .[2]'
check "the hottest disputed lines are named, with each side" reports '.disputed_lines |
	(map(.share) | . == (sort | reverse) and .[0] > 0.3 and .[-1] < 0.01) and
	any(.decision == "loop-speed" and .yes == ["folded"] and .no == ["even", "biased"]) and
	any(.decision == "inlining" and .yes == ["even", "biased"] and .no == ["folded"]) and
	any(.decision == "if-conversion" and .yes == ["folded"] and .input == "folded" and
	.line == "work.c:'"$(grep -n 'threshold)$' work.c | sed -n '$s/:.*//p')"'")'
check "logs that are alike form a group" \
	reports '.studies.inlining.metrics.groups == [["even", "biased"], ["folded"]]'
check "the CSV has a row for each cell" equal "$(grep -c ',"ok",' out/report.csv)" 36

metrics_agree()
{
	sboctl aestimo metrics --json --static out/static/inlining.log \
		out/trained/even-*/logs/inlining.log out/trained/biased-*/logs/inlining.log \
		out/trained/folded-*/logs/inlining.log >"$TMP/metrics"
	reports ".studies.inlining.metrics.logs | map(del(.name)) ==
		$(jq -c '.logs | map(del(.name))' "$TMP/metrics") and .[0].max > 0"
}
check "metrics gives the same from the kept logs" metrics_agree

timed_once()
{
	holds out/times/even-*.json '[.batches[].builds | keys[]] | length == (unique | length)'
	reports '[.studies[].trainings[].digest] | length > (unique | length)'
}
check "identical binaries are timed once" timed_once

# plant FILE PLAIN EVEN BIASED FOLDED ALL: replaces the times of the whole-PGO builds.
plant()
{
	jq --slurpfile report out/report.json --argjson plain "$2" --argjson times "[$3,$4,$5,$6]" '
		[$report[0].studies.pgo.trainings[].digest] as $digests | .batches[] |=
		(.control = [$plain, $plain * 1.001] | .builds |= with_entries(.key as $key |
		($digests | index($key)) as $at | (if $at then $times[$at] else $plain end) as $time |
		.value.seconds = [$time, $time]))' "$1" >"$TMP/planted"
	cp "$TMP/planted" "$1"
}

arithmetic()
{
	plant out/times/even-*.json 1 0.5 0.8 1.25 0.5
	plant out/times/biased-*.json 2 1 1.001 2.002 1
	plant out/times/folded-*.json 4 8 10 2 2
	experiment 0 even biased folded
	reports '.studies.pgo.trainings[0] | (.percent_faster.mean | near(700 / 9.5 - 100)) and
		(.geometric_sum.mean | near(3)) and [.runs[].speedup] == [2, 2, 0.5]'
	reports '.studies.pgo.inputs | map(.best.training) == ["even", "even", "folded"] and
		map(.resubstitution.rank) == [1, 2, 1] and
		(.[1].resubstitution | .tie and (.percent_slower | near(0.1)))'
	reports '.training_matters and [.studies.pgo.trainings[2].runs[].tie] == [false, true, false]'
	reports '.groups == [["even"], ["biased"], ["folded"]]'
	says 'folded takes 400% longer after training on biased than after training on folded'
	says 'after training on biased, folded runs at 0.40 times'
}
check "known times give the paper's means, best cases, ranks and ties" arithmetic

# Training on folded does least harm, so the search starts there. The planted checks then show
# it failing on even, and training on all so slow that the next set is sure to pass.
recommendation()
{
	plant out/checks/even-*.json 1 1000 1000 9000 1000
	plant out/checks/biased-*.json 1 1000 1000 1000 1000
	plant out/checks/folded-*.json 1 1000 1000 1000 1000
	experiment 1 --json --fail-below 0.5 even biased folded
	holds "$TMP/stdout" '.recommendation | .train_on == ["even", "folded"] and .left_out == ["biased"]'
	says 'folded runs at 0.400 times .* --fail-below 0.5'
	experiment 0 --fail-below 0.39 even biased folded
}
check "the recommended set grows until it serves all; --fail-below sets the status" recommendation

wrong_runs()
{
	new_project
	for kind in crash hang lie; do
		echo "$kind" 1000 128 >"$kind"
	done
	experiment 1 --timeout 0.5 --in-turn crash hang lie
	reports 'all(.studies.pgo.trainings[]; .percent_faster.mean == null and
		[.runs[].outcome] == ["failed", "timed out", "output differs"] and
		all(.runs[]; .seconds == null and .speedup == null))'
	reports '.recommendation == null and all(.studies.inlining.trainings[].runs[]; .outcome == "ok")'
	contains out/report.csv '^"pgo","crash","hang","timed out",,,,'
	says '^Some builds failed'
}
check "runs load their own library, and those that go wrong get no time" wrong_runs

refusals()
{
	new_project
	experiment 2 even
	experiment 2 even even
	experiment 2 --runs 1 even biased
	experiment 2 --fail-below fast even biased
	experiment 2 --launcher parallel --output result even biased
	experiment 1 --out . even biased
	says 'holds other files'
	experiment 1 even missing
	says "status 3.*prog 'missing'"
	experiment 1 --launcher parallel --run './prog {} >result' even biased
	says 'the run writes result'
}
check "what cannot work is refused early" refusals
finish
