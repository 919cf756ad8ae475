#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016 # the launchers have variables of their own

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/aestimo.sh"

export PARALLEL_HOME="$TMP"
new_project

failing_launchers()
{
	experiment 1 --launcher 'sh -c "echo no nodes; exit 7"' even folded
	says 'the launcher exited with status 7.*no nodes'
	experiment 1 --launcher true even folded
	says 'a launcher must wait for its jobs'
}
check "a launcher that fails, or runs nothing, is an error" failing_launchers

with_parallel()
{
	experiment 0 --launcher "parallel -j2 --joblog +$TMP/jobs" even folded
	equal "$(grep -c 'aestimo job .*/times/' "$TMP/jobs")" 2
	not contains "$TMP/stderr" '^Timing'
	reports '.problems == 0 and all(.studies[].trainings[].runs[]; .seconds > 0)'
}
check "GNU parallel gets one job for each input" with_parallel

# A launcher other than parallel is put in front of each job, as srun is.
one_node_for_each_input()
{
	row=$(echo out/times/even-*.json)
	jq '.host = "another" | .batches[0].builds |= (to_entries[:-1] | from_entries) |
		.batches[].control = [1000, 1000]' "$row" >"$TMP/row"
	cp "$TMP/row" "$row"
	experiment 0 --launcher 'env -C /' even folded
	holds "$row" ".host == \"$(uname -n)\" and all(.batches[].control[]; . < 1000)"
}
check "an input that moves to another node is timed afresh" one_node_for_each_input
finish
