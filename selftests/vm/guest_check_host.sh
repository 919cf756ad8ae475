#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# `make check-host` passes on a machine with the module, and leaves its settings as they were.

. "$(dirname "$0")/../harness/tap.sh"

settings()
{
	sboctl status --json | jq -c '[.policy, .t1_ns, .t2_ns, .score, .rules]'
}

# restores STATUS TEST...
restores()
{
	sboctl set-policy oaaao --t1 1500us --score work
	sboctl scenario add busy minor-faults above 10
	before=$(settings)
	status=$1
	shift
	exits "$status" "$HERE/check-host.sh" "$@"
	equal "$(settings)" "$before"
	contains stdout "^[1-9][0-9]* passed, $status failed"
}

check "it passes, and restores the policy and the rules" restores 0 kmod/module_policy
check "it fails if a test does" restores 1 kmod/module_policy kmod/absent
finish
