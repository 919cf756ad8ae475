#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Races the module's users against rule changes, CPU hotplug, rmmod and failing allocations,
# for SBO_SECONDS each. The guest's own check of the kernel afterwards is the main verdict.

. "$(dirname "$0")/../harness/tap.sh"

seconds=${SBO_SECONDS:-1}

change_rules()
{
	sboctl scenario add a minor-faults above 1
	sboctl scenario add b cpu-migrations per faults below 1
	sboctl set-policy off --pid "$churn"
	sboctl top --interval 0.01 --json
	sboctl scenario remove --all
}

replug_cpus()
{
	for online in /sys/devices/system/cpu/cpu[1-9]/online; do
		echo 0 >"$online" && echo 1 >"$online"
	done
}

# Without the pause, the module may be gone again each time before any thread has attached.
reload()
{
	rmmod sbo && insmod "$SBO_MODULE" && echo >>reloads && sleep 0.05
}

# fail_allocations PERCENT: only those on a path through the module.
fail_allocations()
{
	start=$(awk '$1 == "sbo" { print $6 }' /proc/modules)
	end=$(printf 0x%x $((start + $(awk '$1 == "sbo" { print $2 }' /proc/modules))))
	echo 0 >/sys/kernel/debug/fail_page_alloc/min-order
	for kind in failslab fail_page_alloc; do
		for setting in require-start="$start" require-end="$end" verbose=0 \
			ignore-gfp-wait=0 times=1000000 probability="$1"; do
			echo "${setting#*=}" >"/sys/kernel/debug/$kind/${setting%=*}"
		done
	done
}

# race COMMAND: repeats it while threads come and go.
race()
{
	rm -f ticked
	"$OUT/helper_churn" "$seconds" >ticked &
	churn=$!
	until [ -s ticked ] || ! kill -0 "$churn"; do
		"$1" >/dev/null 2>&1 || :
	done
	wait "$churn"
	test "$(cat ticked)" -gt 0
}

race_rules()
{
	sboctl monitor >/dev/null 2>&1 &
	monitor=$!
	race change_rules
	kill "$monitor"
}

race_rmmod()
{
	race reload
	test -s reloads
}

race_without_memory()
{
	fail_allocations 5
	race change_rules
	left=$(cat /sys/kernel/debug/failslab/times)
	fail_allocations 0
	test "$left" -lt 1000000
}

check "against rule changes and a monitor" race_rules
check "against rmmod" race_rmmod
[ "$(nproc)" -eq 1 ] || check "against CPU hotplug" race replug_cpus
[ ! -d /sys/kernel/debug/failslab ] || check "while allocations fail" race_without_memory
finish
