#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# The live commands against sbo.ko.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/../harness/live.sh"

NOBODY=65534

as_nobody()
{
	"$O/selftests/kmod/helper_as" "$NOBODY" "$@"
}

sets_the_policy()
{
	sboctl set-policy oaaao --t1 1.5ms --t2 10s --score work
	exits 0 sboctl status --json
	json_is '[.policy, .t1_ns, .t2_ns, .score]' '["oaaao",1500000,10000000000,"work"]'
	exits 0 sboctl status
	contains stdout '^T1: +1.5 ms'
	sboctl set-policy pin:v3
	exits 0 sboctl status --json
	json_is '[.policy, .t1_ns, .t2_ns, .score]' '["pin:v3",0,0,"unset"]'
	sboctl set-policy adaptive
}

sets_one_process()
{
	sboctl set-policy off --pid $$
	exits 0 sboctl status --json --pid $$
	json_is '[.policy, .scope]' '["off","process"]'
	exits 0 sboctl status
	contains stdout '^Policy: +adaptive'
	sboctl set-policy --pid $$ --clear
	exits 0 sboctl status --pid $$
	contains stdout '^Policy: +adaptive'
	exits 1 sboctl set-policy off --pid 2147483647
	contains stderr 'no such process'
}

edits_rules()
{
	exits 0 sboctl scenario add busy faults above 10
	exits 0 sboctl scenario add moving cpu-migrations per faults below 0.25 until 0.5
	exits 0 sboctl scenario add typo no-such-event above 1
	contains stderr "no-such-event.*sboctl events"
	exits 0 sboctl scenario add --json busy faults above 20 until 5
	json_is '[.rules[] | [.name, .enter, .leave, .active]]' \
		'[["busy",20,5,true],["moving",0.25,0.5,true],["typo",1,1,false]]'
	exits 0 sboctl scenario list
	contains stdout '^typo .*inactive: no no-such-event counter'

	sboctl scenario list --export >saved.rules
	exits 1 sboctl scenario remove busy absent
	{ cat saved.rules && echo mistake; } >bad.rules
	exits 1 sboctl scenario load bad.rules
	sboctl scenario list --export | cmp - saved.rules
	exits 0 sboctl scenario remove --json moving
	json_is '[.counters[].name]' '["instructions","faults","preemptions","wait-ns"]'
	exits 0 sboctl scenario load saved.rules
	sboctl scenario list --export | cmp - saved.rules
}

keeps_concurrent_edits()
{
	exits 0 sboctl scenario remove --all
	for n in 1 2 3 4; do
		sboctl scenario add r"$n" cpu-migrations above "$n" &
	done
	wait
	exits 0 sboctl scenario list --json
	json_is '[.rules[].name] | sort' '["r1","r2","r3","r4"]'
}

states_its_limits()
{
	{ echo sbo-rules 1 && seq 16 | sed 's/.*/r& faults above 1/'; } >full.rules
	exits 0 sboctl scenario load full.rules
	exits 1 sboctl scenario add more faults above 1
	contains stderr 'at most 16 rules'
	echo sbo-rules 1 >wide.rules
	for event in cycles branches branch-misses cache-misses cache-references cs \
		cpu-migrations minor-faults major-faults; do
		echo "$event $event above 1"
	done >>wide.rules
	exits 1 sboctl scenario load wide.rules
	contains stderr 'need 9 counters.*takes 8'
}

# Fails until top has rates for the thread that was started last.
sample()
{
	exits 0 sboctl top --interval 0.1 --pid "$started" --json &&
		json_is '[.threads[].readings[] | select(.name == "faults") | .per_second != null]' '[true]'
}

shows_a_thread()
{
	printf 'sbo-rules 1\nbusy faults above 500\nidle faults below 1\nblind x above 1\n' >top.rules
	exits 0 sboctl scenario load top.rules
	start "$OUT/helper_notes" "$(printf 'blur\033[2J')" 0 20
	eventually sample
	json_is '.threads[] | [.phase, .choices[0].gain, .scenarios[].holds]' \
		'["action",1.75,true,false,null]'
	sboctl set-policy pin:v3 --pid "$started"
	exits 0 sboctl top --interval 0.1
	contains stdout "^ *$started +$started helper_notes +pin:v3 +action +[0-9]+% busy \(1 inactive\)"
	contains stdout 'faults [0-9.]+k?/s'
	contains stdout 'blur.\[2J +v3 +1.75x +3 switches'
	is_plain stdout
	exits 0 as_nobody sboctl top --interval 0.05
	contains stdout 'No thread is attached'
}

monitors_changes()
{
	start timeout 60 sboctl monitor --json --count 12 >stdout 2>stderr
	monitor=$started
	eventually contains stderr Watching
	start "$OUT/helper_notes" "$(printf 'blur\033')" 1 20
	wait "$monitor"
	jq -s "map(select(.pid == $started))" stdout >events
	mv events stdout
	json_is 'map(select(.type == "switch"))[0] | [.function, .version, .gain]' '["blur?","v3",1.75]'
	json_is 'map(select(.type == "scenario"))[-1] | [.scenarios[].holds]' '[true,false,null]'
	exits 0 sboctl monitor --count 1 --pid "$started"
	contains stdout "^[0-9:.]{12}  helper_notes $started/$started  blur. runs v3, 1.75x base"
}

owns_up_to_losses()
{
	start "$OUT/helper_notes" blur 20 0
	exits 0 sboctl monitor --count 20
	contains stdout '^lost [0-9]+ events: a thread changed faster'

	start sboctl monitor >events 2>stderr
	eventually contains events runs
	kill -STOP "$started"
	# shellcheck disable=SC2016 # awk's field
	eventually awk 'NR > 1 && $9 > 0 { dropped = 1 } END { exit !dropped }' /proc/net/netlink
	kill -CONT "$started"
	eventually contains events '^lost [0-9]+ events: they came faster than they were read'
	contains events '^lost events: the socket overflowed'
}

refuses_other_users()
{
	exits 0 as_nobody sboctl status
	for command in 'set-policy off' 'scenario remove --all' monitor; do
		# shellcheck disable=SC2086
		exits 1 as_nobody sboctl $command
		contains stderr root
	done
}

# The unit's own lines, with the shipped files in place of /etc/sbo.
runs_the_service()
{
	{
		cat "$HERE/../../controller/data/policy.conf"
		sed -n "s|/etc/sbo|$HERE/../../controller/data|; s/^ExecStart=//p" \
			"$HERE/../../controller/data/sbo.service"
	} >service
	sboctl set-policy off
	sh -e service
	exits 0 sboctl status --json
	json_is '[.policy, (.rules | length), (.rules[] | select(.name == "shared-cpu").active)]' \
		'["adaptive",5,true]'
}

check "status shows what set-policy set, and what it omitted is unset" sets_the_policy
check "--pid sets and clears one process" sets_one_process
check "rules are added, redefined, removed and loaded, all or nothing" edits_rules
check "concurrent changes of the rules are all kept" keeps_concurrent_edits
check "too many rules or counters are refused with the limit" states_its_limits
check "top shows a thread's phase, scenarios, counters and versions" shows_a_thread
check "monitor shows switches and scenario changes" monitors_changes
check "monitor says when the module or the socket lost events" owns_up_to_losses
check "other users may look, and are told that changes need root" refuses_other_users
check "the service's commands apply the shipped settings" runs_the_service
finish
