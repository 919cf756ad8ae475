#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Programs from sbo-cc, steered through sboctl and sbo.ko as a user would steer them.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/report.sh"
. "$HERE/../harness/live.sh"

# stretches_are "VERSION MILLISECONDS ...": the first lines of what `phases` printed.
stretches_are()
{
	cat stdout
	awk -v expected="$1" '
		BEGIN { count = split(expected, word) / 2 }
		{ error = $3 - $2 - word[2 * NR] }
		NR <= count && $1 == word[2 * NR - 1] && error >= -12 && error <= 12 { met++ }
		END { exit met != count }' stdout
}

# The winner's stretch merges with the trial before it, or with the next base phase.
has_three_phases()
{
	sboctl set-policy oaaao --t1 50ms --t2 200ms
	reporting "$OUT/phases" spin:420
	report_is '[.engine, .policy, .t1_ns, .t2_ns]' '["kmod","oaaao",50000000,200000000]'
	report_is '[.events[] | select(.type == "choice").reason][:4]' \
		'["trial","trial","faster","trial"]'
	if [ "$(jq '[.events[] | select(.reason == "faster")][0].version' report.json)" = 1 ]; then
		stretches_are '0 50  1 250  0 50'
	else
		stretches_are '0 50  1 50  0 250'
	fi
}

# chooses SCORE VERSION REPORTED-SCORE
chooses()
{
	sboctl set-policy oaaao --t1 40ms --t2 10s --score "$1"
	reporting "$OUT/helper_pair"
	report_is '[.functions[0].version, .score]' "[\"$2\",\"$3\"]"
}

shows_version()
{
	exits 0 sboctl top --interval 0.05 --pid "$started" --json &&
		json_is '.threads[0].choices[0].version' "$1"
}

follows_changes_while_it_runs()
{
	sboctl set-policy adaptive
	start env SBO_POLICY=off "$OUT/phases" spin:600000 >stretches
	eventually shows_version base
	sboctl set-policy pin:aggressive --pid "$started"
	eventually shows_version aggressive
	contains stretches '^0 '
	not grep '^1 ' stretches
	sboctl set-policy off --pid "$started"
	eventually contains stretches '^1 '
}

variables_beat_the_system()
{
	sboctl set-policy pin:slow
	reporting "$OUT/helper_calls"
	equal "$(cat stdout)" slow
	reporting SBO_POLICY=pin:quick "$OUT/helper_calls"
	equal "$(cat stdout)" quick
}

# obeys_rule WORD...: a rule that holds while the program faults, and not while it spins.
obeys_rule()
{
	sboctl set-policy adaptive
	sboctl scenario add stalled "$@"
	reporting "$OUT/phases_bound" spin:150 fault:150 spin:150
	sboctl scenario remove stalled
	report_is '[.events[] | select(.type == "scenario").scenarios][-2:]' '[["stalled"],[]]'
	report_is '[.events[] | select(.reason == "bound").version] | unique' '[1]'
	cat stdout
	awk '$1 == 1 && $2 < 215 && $3 > 290 { held = 1 } END { exit !held }' stdout
}

falls_back_without_permission()
{
	sboctl set-policy adaptive
	mkdir -m 777 open && cd open
	chmod a+x .. ../..
	SBO_REPORT=report.json "$O/selftests/kmod/helper_as" 65534 "$OUT/helper_calls" >stdout
	equal "$(cat stdout)" quick
	report_is '[.engine, .problems[0].setting]' '["self","/dev/sbo"]'
}

check "oaaao runs base for T1, the alternate for T1, and the winner for T2" has_three_phases
check "scoring work chooses the version that gets more done" chooses work slow work
check "a rule on page faults switches to the version that a plan binds" \
	obeys_rule faults above 2000 until 500
if [ -n "${SBO_TEST_PMU-}" ]; then
	check "the instruction counter chooses the version that retires more" \
		chooses instructions base instructions
	check "a rule on the instruction counter switches to the bound version" \
		obeys_rule instructions below 6e7 until 7e7
fi
check "set-policy --pid steers a running program, whatever its variables" \
	follows_changes_while_it_runs
check "SBO_POLICY beats the system's policy" variables_beat_the_system
check "libraries share one attachment, and unload without a leak" unloads_cleanly kmod
check "a user who may not open the device gets the self engine" falls_back_without_permission
finish
