#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016 # the run script has variables of its own

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/aestimo.sh"

new_project
# Once armed with a signal, a run sends it to sboctl as soon as one input has its times.
cat >run.sh <<'EOF'
if [ -s "$TRAP/signal" ] && [ -e out/times/even-*.json ]; then
	signal=$(cat "$TRAP/signal")
	: >"$TRAP/signal"
	kill -s "$signal" "$(cat "$TRAP/pid")"
	sleep 30
fi
exec ./prog "$1"
EOF
export TRAP="$TMP"

study()
{
	experiment "$1" --run 'sh run.sh {}' even folded
}

# stopped_by SIGNAL STATUS
stopped_by()
{
	echo "$1" >"$TRAP/signal"
	exits "$2" sh -c 'echo $$ >"$TRAP/pid"; exec sboctl aestimo run --build make \
		--clean "make clean" --run "sh run.sh {}" --out out --runs 2 even folded'
}

did()
{
	contains "$TMP/stderr" "^$1"
}

interrupted()
{
	stopped_by TERM 1
	says 'the same command resumes'
	did 'Restoring the plain build'
	test ! -e out/report.json
}
check "an interrupt restores the plain build, and says how to go on" interrupted

crashed()
{
	stopped_by KILL 137
	not did 'Training'
	not did 'Building (with|to|the instrumented)'
	# The lock outlives sboctl until the commands that it left behind have been stopped.
	flock -w 20 .sbo/lock true
}
check "the next try repeats no profile or build" crashed

finishes()
{
	cp out/times/even-*.json "$TMP/times"
	study 0
	cmp out/times/even-*.json "$TMP/times"
	reports '.problems == 0'
	study 0
	not did 'Timing'
}
check "after a crash it keeps the times it had, and finishes" finishes

changed_input()
{
	echo fold 100000 2 >folded
	study 0
	did 'Training on folded'
	did 'Training on all inputs'
	not did 'Training on even'
	not did 'Building with PGO from even'
}
check "a changed input outdates its own work alone" changed_input

damaged_results()
{
	echo junk >>"$(echo out/trained/even-*)/pgo/bin/0"
	echo '{"format":' >"$(echo out/times/even-*.json)"
	study 0
	did 'Building with PGO from even'
	did 'Timing .* on even'
	not did 'Training'
}
check "a damaged build or table of times is made again" damaged_results

changed_script()
{
	echo '# edited' >>run.sh
	study 0
	did 'Training on even'
	not did 'Building the instrumented'
}
check "a changed script outdates the profiles" changed_script

changed_source()
{
	sed -i 's/x \* 5/x * 9/' work.c
	study 0
	did 'Building the instrumented'
	did 'Training on even'
}
check "a changed source outdates everything" changed_source
finish
