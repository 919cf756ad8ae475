#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# The harness must fail a run whenever a test goes wrong, however it does.

. "$(dirname "$0")/../harness/tap.sh"

# verdict STATUS SUMMARY SCRIPT
verdict()
{
	printf '#!/bin/sh\n. "%s"\n%s\n' "$TOP/selftests/harness/tap.sh" "$3" >test.sh
	chmod +x test.sh
	"$TOP/selftests/harness/run-test.sh" suite "$TMP/test.sh" "${limit:-60}" >test.tap
	exits "$1" awk -f "$TOP/selftests/harness/summary.awk" test.tap
	equal "$(tail -n 1 stdout)" "$2"
}

times_out()
{
	limit=1
	verdict 1 "0 passed, 1 failed" 'exec sleep 100'
	contains stdout 'timed out'
}

check "cases are counted" verdict 0 "2 passed, 0 failed" 'pass a; pass b; finish'
check "a failed case counts once" verdict 1 "1 passed, 1 failed" 'pass a; fail b; finish'
check "each line of a function is an assertion" verdict 1 "0 passed, 1 failed" \
	'f() { false; true; }; check a f; finish'
check "a skip is not a pass" verdict 0 "1 passed, 0 failed" 'pass a; skip b why; finish'
check "a missing plan fails" verdict 1 "1 passed, 1 failed" 'pass a'
check "a broken plan fails" verdict 1 "1 passed, 1 failed" 'echo 1..2; pass a'
check "a test without cases fails" verdict 1 "0 passed, 1 failed" 'finish'
check "a crash after the plan fails" verdict 1 "1 passed, 1 failed" 'pass a; echo 1..1; exit 139'
check "a timeout fails" times_out
finish
