#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# sboctl optimize on awkward paths and programs, and when it is stopped or the disk is full.
# test_project_run.sh covers each message and option by itself.
# shellcheck disable=SC2016

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/sample_project.sh"

with_old_plan()
{
	checkout "$(mktemp -u "$TMP/project.XXXXXX")"
	printf 'sbo-plan 1\n# the earlier plan\n' | tee "$TMP/old.plan" >sbo.plan
}

is_plain()
{
	./prog input
	equal "$(versions_in libblend.so)" ""
}

odd_paths()
{
	odd="-it's \"a\" \$b;c=d,é"
	checkout "$TMP/$odd"
	mkdir "$TMP/tmp$odd"
	export TMPDIR="$TMP/tmp$odd"
	mv -- input "$odd"
	mv src/blend.c "src/$odd.c"
	optimize 0 --clean true --build 'cc -O2 -shared -fPIC -o libblend.so "$PWD"/src/-*.c &&
		cc -O2 -o prog src/main.c ./libblend.so' -- "$odd"
	follows_plan libblend.so
	sbo-cc -O2 -fmultiver_plan="$PWD/sbo.plan" -c -o again.o src/-*.c
	follows_plan again.o
}
check "spaces, quotes, \$ and a leading dash, in every path" odd_paths

# The work is done in a child that outlives its parent and leaves by _exit().
awkward_program()
{
	checkout "$TMP/awkward"
	cat >outer.c <<-'EOF'
		#include <stdio.h>
		#include <time.h>
		#include <unistd.h>
		#define main work
		#include "src/main.c"
		#undef main
		int main(void)
		{
			struct timespec now;
			clock_gettime(CLOCK_REALTIME, &now);
			if (fork())
				return printf("time: %ld\n", now.tv_nsec), 3;
			freopen("result", "w", stdout);
			work(1, NULL);
			fclose(stdout);
			_exit(0);
		}
	EOF
	set -- --build 'cc -O2 -o prog outer.c src/blend.c' --clean true --run ./prog --stdin input
	optimize 1 "$@"
	complained '--allow-exit 3'
	optimize 1 --allow-exit 3 "$@"
	complained --filter
	optimize 0 --allow-exit 3 --filter 'grep -v time:' "$@"
	follows_plan prog
}
check "a program that forks, reads stdin, writes a file, prints the time and exits 3" \
	awkward_program

stripped()
{
	checkout "$TMP/stripped"
	optimize 0 --build 'cc -O2 -Wl,-O1,-s -o prog src/*.c && strip prog' --clean true input
	follows_plan prog
	equal "$(nm prog)" ""
}
check "a build that strips its program" stripped

# stop SIGNAL OPTION...: signals sboctl once one of its commands has run $wait_here.
wait_here='{ mkdir waited && echo $$ >pid && exec sleep 600; }'
stop()
{
	signal=$1
	shift
	with_old_plan
	mkdir tmp
	TMPDIR=$PWD/tmp sboctl optimize --versions o3 --clean 'make -f plain.mk clean' "$@" input &
	eventually test -s pid
	kill "-$signal" $!
	not wait $!
	cmp sbo.plan "$TMP/old.plan"
}

interrupted()
{
	stop INT "$@"
	not kill -0 "$(cat pid)"
	is_plain
	rmdir tmp
}
has_versions='sboctl inspect --json libblend.so | grep -q \"base\"'
check "Ctrl-C in a build" interrupted --run './prog {}' \
	--build "make -f plain.mk; $has_versions && $wait_here; true"
check "Ctrl-C in a run" interrupted --build 'make -f plain.mk' \
	--run "./prog {}; [ \"\$SBO_POLICY\" ] && $wait_here; true"

killed()
{
	stop KILL --run './prog {}' --build "make -f plain.mk; $has_versions && $wait_here; true"
	eventually not kill -0 "$(cat pid)"
	flock -w 20 .sbo/lock true
	optimize 0 input
	follows_plan libblend.so
}
check "SIGKILL leaves the plan whole, and the next try works" killed

# on_small_disk FOLDER SCRIPT OPTION...: mounts 1 MiB on the folder, runs the script, optimises.
on_small_disk()
{
	exits 1 unshare --map-root-user --mount sh -c '
		mount -t tmpfs -o size=1m none "$1" && eval "$2" && shift 2 || exit 2
		sboctl optimize --versions o3 "$@"
		status=$?
		cmp sbo.plan "$0" || exit 2
		exit $status' "$TMP/old.plan" "$@"
}

# The build and sboctl's own files are elsewhere, so it is the new plan that finds no room.
full_project()
{
	with_old_plan
	mkdir small state
	on_small_disk small 'cd small && cp ../sbo.plan . && ln -s ../state .sbo &&
		! cat /dev/zero >filler' --run '../prog {}' ../input \
		--build 'make -C .. -f plain.mk' --clean 'make -C .. -f plain.mk clean'
	complained 'No space left'
	is_plain
}

full_tmpdir()
{
	with_old_plan
	mkdir small
	on_small_disk small 'export TMPDIR=$PWD/small' --build 'make -f plain.mk' \
		--run './prog input; head -c 2000000 /dev/zero; true'
	complained 'small is full.*TMPDIR'
}

if unshare --map-root-user --mount mount -t tmpfs none "$TMP" 2>/dev/null; then
	check "a full disk leaves the earlier plan whole" full_project
	check "output that a full disk cut short is no result" full_tmpdir
else
	skip "a full disk" "cannot mount in a user namespace"
fi

finish
