#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/aestimo/replay/replay.sh"

tangle=$HERE/aestimo/replay/tangle.c

follows_any_log()
{
	replays_at_random 1 "$@"
	test "$(inlinings yes yes)" -gt 5
	equal "$(inlinings yes no) $(inlinings no yes)" "0 0"
	equal "$(cut -d' ' -f1 made/*.inlining.log | sort | uniq -d)" ""
}

check "random decisions are replayed in C, and keep its results" follows_any_log gcc -O2 "$tangle"
check "so they are with clones and debugging information" follows_any_log gcc -O3 -g "$tangle"
check "and in C++" follows_any_log g++ -O2 "$HERE/aestimo/replay/shapes.cc"
check "without optimisation nothing breaks" replays_at_random 1 gcc -O0 "$tangle"

logging_changes_nothing()
{
	logged_build made gcc -O2 "$tangle"
	gcc -O2 -o plain "$tangle"
	cmp plain prog
}
check "logging alone leaves the code as it was" logging_changes_nothing

bad_arguments()
{
	exits 1 gcc -fplugin="$PLUGIN" -fplugin-arg-aestimo-lag=x -c "$tangle"
	contains stderr 'unknown or empty argument'
	exits 1 gcc -fplugin="$PLUGIN" -fplugin-arg-aestimo-log=missing -c "$tangle"
	contains stderr 'cannot open .*missing/'
}
check "an unknown argument or a missing folder is an error" bad_arguments
finish
