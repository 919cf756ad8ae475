#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# The SBO_* variables and the report.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/report.sh"

calls=$OUT/helper_calls

# runs POLICY VERSION REASON
runs()
{
	reporting SBO_POLICY="$1" "$calls"
	equal "$(cat stdout)" "$2"
	report_is '[.format, .policy, (.functions[] | .name, .version, .reason)]' \
		"[1,\"$1\",\"hot\",\"$2\",\"$3\"]"
}

rotates()
{
	reporting SBO_POLICY=rotate "$calls"
	report_is '.functions[0] | [.switches > 1000, all(.versions[]; .calls > 300)]' '[true,true]'
}

cycles()
{
	reporting SBO_POLICY=oaaao SBO_T1=5ms SBO_T2=20ms "$calls"
	report_is '[.t1_ns, .t2_ns, .functions[0].switches > 4]' '[5000000,20000000,true]'
	report_is '.engine == "kmod" or .score == "work"' true
}

ignores_bad_values()
{
	reporting SBO_POLICY="$(printf 'fast\033"')" SBO_T1=5 SBO_T2=-1s SBO_MAX_ISA=v9 "$calls"
	equal "$(cat stdout)" quick
	report_is '[.policy, (.problems[].setting | select(startswith("SBO")))]' \
		'["adaptive","SBO_POLICY","SBO_T1","SBO_T2","SBO_MAX_ISA"]'
	report_is '[.problems[].value][0]' 'fast\x1b"'
}

survives_an_unwritable_report()
{
	for path in missing/report.json /dev/full .; do
		exits 0 env SBO_REPORT="$path" "$calls"
		equal "$(cat stdout stderr)" quick
	done
}

writes_only_what_is_asked_for()
{
	mkdir empty && cd empty
	"$calls"
	equal "$(ls -A)" ''
	sh -c 'echo $$ >../pid; SBO_REPORT=r-%p.json exec "$0"' "$calls"
	equal "$(jq .pid "r-$(cat ../pid).json")" "$(cat ../pid)"
}

check "adaptive finds the quickest version" runs adaptive quick faster
check "pin runs the named version" runs pin:slow slow pinned
check "pinning a missing version runs base" runs pin:v9 base missing
check "off runs base" runs off base off
check "rotate runs every version" rotates
check "oaaao takes T1 and T2, and says what it scored" cycles
check "bad values are ignored and reported" ignores_bad_values
check "an unwritable report does not stop the program" survives_an_unwritable_report
check "no file is written unless asked for, and %p is the process id" writes_only_what_is_asked_for
finish
