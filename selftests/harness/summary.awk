# SPDX-License-Identifier: GPL-3.0-or-later
#
# Judges the output of kselftest's runner, which nests each program's TAP
# behind "# ". Every case counts once. A program that crashes, times out, runs
# no case or breaks its plan counts as one more failure.

function failure(what)
{
	failures[++failed] = what
}

function end_program(verdict)
{
	if (verdict == "")
		failure(program ": ended without a verdict")
	else if (verdict ~ /# TIMEOUT/)
		failure(program ": timed out")
	else if (planned == "")
		failure(program ": printed no plan")
	else if (planned != cases || cases == 0)
		failure(program ": planned " planned " cases and ran " cases)
	else if (verdict ~ /^not ok/ && failed == failed_before)
		failure(program ": " substr(verdict, index(verdict, "# ") + 2))
	program = ""
}

{ sub(/\r$/, "") }

/^# selftests: / {
	if (program != "")
		end_program("")
	program = $3 " " $4
	planned = ""
	cases = 0
	failed_before = failed
	judged[FILENAME] = 1
}

program == "" { next }

/^# 1\.\.[0-9]+/ { planned = substr($2, 4) + 0 }

/^# ok / {
	cases++
	if (/# SKIP/)
		skips[++skipped] = program ": " substr($0, 6)
	else
		passed++
}

/^# not ok / {
	cases++
	failure(program ": " substr($0, 10))
}

/^(not )?ok / { end_program($0) }

END {
	if (program != "")
		end_program("")
	for (i = 1; i < ARGC; i++)
		if (!(ARGV[i] in judged))
			failure(ARGV[i] ": holds no test")
	if (passed + failed == 0)
		failure("no test ran")
	for (i = 1; i <= skipped; i++)
		print "SKIPPED " skips[i]
	for (i = 1; i <= failed; i++)
		print "FAILED " failures[i]
	printf "%d passed, %d failed\n", passed, failed
	exit failed > 0
}
