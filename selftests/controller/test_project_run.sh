#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Running and timing a project's program.
# shellcheck disable=SC2016

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/project.sh"

# needs MESSAGE RUN OPTION...: RUN is refused with MESSAGE, and works with the options.
needs()
{
	message=$1 run=$2
	shift 2
	new_project
	drive 1 --run "$run"
	complained "$message"
	runs_each_build --run "$run" "$@"
}
check "a status other than 0" needs '--allow-exit 3' './prog "exit 3"' --allow-exit 3
check "a timestamp" needs --filter './prog "date +time=%s%N"' --filter 'grep -v time='
check "a log beside the result" needs --output './prog "date +%N >log" >result' --output result
check "a result outside the project" needs --output "./prog >$TMP/out" --output "$TMP/out"

ignored_output()
{
	new_project
	drive 0 --flag=-DANSWER=2 --ignore-output
	printed '^-DANSWER=2: ok'
}
check "--ignore-output compares nothing" ignored_output

written_file()
{
	new_project
	runs_each_build --run './prog >result; echo done'
	printed 'timed in turn'
}
check "a file that it writes is compared unasked" written_file

stale_file()
{
	new_project
	drive 0 --flag=-DANSWER=2 --run '[ "$(./prog)" = 2 ] || echo 1 >{}.out' --output '{}.out' in
	printed 'did not write in.out'
}
check "a file from an earlier run is no result" stale_file

standard_input()
{
	new_project
	echo text >'-a "$b'
	drive 2 --run './prog "grep text"' -- '-a "$b'
	complained --stdin
	runs_each_build --stdin --run './prog "grep text"' -- '-a "$b'
	runs_each_build --run './prog; grep text {}' -- '-a "$b'
}
check "standard input, and a name that looks like an option" standard_input

binary_output()
{
	new_project
	runs_each_build --run 'head -c 3000000 /dev/zero; ./prog'
}
check "output is compared as bytes, past a NUL" binary_output

daemon()
{
	new_project
	runs_each_build --run 'setsid sh -c "sleep 0.1; ./prog" &'
}
check "a run lasts until its last descendant ends" daemon

orphan_time()
{
	new_project
	drive 0 --run './prog; (ulimit -t 1; while :; do :; done) & exit 0'
	printed '^plain: ok, 1 runs, (0\.9|1\.)'
}
check "and that descendant's CPU time counts" orphan_time

bad_variant()
{
	new_project
	drive 0 --flag=-DANSWER=2 --flag=-DANSWER=1 --run "[ \$(./prog) = 1 ] || $1; echo" \
		--timeout "$2" --rounds 2
	printed "^-DANSWER=2: $3\$"
	printed "$4"
	printed '^-DANSWER=1: ok'
}
check "a crash is no time" bad_variant 'kill -SEGV $$' 100 failed 'killed by signal 11'
check "nor is a timeout" bad_variant 'sleep 100' 1.5 'timed out' 'stopped after 1.5 s'

exactly_once()
{
	new_project
	drive 0 --flag=-DANSWER=2 --rounds 2 --run 'sleep 0.$(($(./prog) * 5 - 5)); echo' --once
	printed 'timed at once'
	printed '^plain: ok, 2 runs'
	drive 0 --flag=-DANSWER=2 --run 'sleep $(($(./prog) - 1)); echo'
	not printed '^plain: ok, 1 runs'
	printed '^-DANSWER=2: ok, 1 runs'
}
check "quick builds restart, unless each is to run once" exactly_once

huge_output()
{
	new_project
	drive 0 --flag=-DOTHER=1 --flag=-DOTHER=2 --run './prog; truncate -s 40M /dev/stdout'
	printed '^-DOTHER=2: ok'
}
check "runs that end faster than their output is compared starve no other" huge_output

exclusive()
{
	new_project
	drive 0 --flag=-DANSWER=1 --rounds 4 --run "flock -n $TMP/lock ./prog 'sleep 0.2'" --once
	printed 'timed in turn, order .*101001$'
	printed '^plain: ok'
	printed '^-DANSWER=1: ok'
}
check "a program that fails only in company is timed in turn" exclusive

own_settings()
{
	new_project
	export SBO_POLICY=off
	drive 0 --run './prog && [ -z "$SBO_POLICY" ]'
}
check "the user's SBO_POLICY does not reach a run" own_settings

# The sleeper leaves the process group and ignores SIGTERM.
stopped_by()
{
	new_project
	mkdir "$TMP/tmp$1"
	TMPDIR=$TMP/tmp$1 "$HELPER" --build make 2>"$TMP/stderr" \
		--run './prog; trap "" TERM; setsid sh -c "echo \$\$ >pid; exec sleep 100" & wait' &
	eventually test -s pid
	kill "-$1" $!
	not wait $!
	if [ "$1" = KILL ]; then
		eventually not kill -0 "$(cat pid)"
	else
		not kill -0 "$(cat pid)"
		complained interrupted
		rmdir "$TMP/tmp$1"
	fi
}
check "Ctrl-C leaves no child and no temporary file" stopped_by INT
check "SIGKILL leaves no child" stopped_by KILL

interrupted_build()
{
	new_project
	"$HELPER" --flag=-DANSWER=2 --clean 'make clean' --run ./prog \
		--build 'make; [ $(./prog) = 1 ] || { touch waiting; sleep 100; }' &
	eventually test -e waiting
	kill -TERM $!
	not wait $!
	equal "$(./prog)" 1
}
check "SIGTERM during a build restores the plain one" interrupted_build

finish
