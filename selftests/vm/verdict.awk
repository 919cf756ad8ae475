# SPDX-License-Identifier: GPL-3.0-or-later
#
# Turns a guest's console, and then what summary.awk made of it, into flat TAP.
# The last case passes only if the guest ran all of its `tests`, skipped nothing,
# found its kernel sound, and `status` is 0.

function result(passed, name)
{
	printf "%s %d %s: %s\n", passed ? "ok" : "not ok", ++cases, guest, name
	failed += !passed
}

{ sub(/\r$/, "") }

/^# selftests: / {
	program = $3 " " $4
	started++
	next
}

/^# (not )?ok [0-9]/ {
	name = $0
	sub(/^# (not )?ok [0-9]+ /, "", name)
	skipped = sub(/# SKIP/, "was skipped:", name)
	result($2 == "ok" && !skipped, program ": " name)
	next
}

$0 == "guest: sound" { sound = 1 }

# The framing of kselftest's runner and harness.
/^ok |^# (TAP version|1\.\.|# +(RUN|OK|Starting|PASSED:|Totals:) )/ { next }

{ print "# " $0 }

END {
	result(sound && started == tests && status == 0, "ran to the end and stayed sound")
	print "1.." cases
	exit failed > 0
}
