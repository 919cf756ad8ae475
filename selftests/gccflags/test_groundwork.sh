#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# A plan's guide line, for code that gets no trampoline.

. "$(dirname "$0")/../harness/tap.sh"

cat >small.c <<'END'
int mix(int state, int value)
{
	return value & 1023 ? state * 31 + value : state ^ 0x5555;
}
END
cat >main.c <<'END'
#include <stdio.h>
int mix(int state, int value);
__attribute__((noinline)) int fold(int count)
{
	int state = 0;

	for (int i = 0; i < count; i++)
		state = mix(state, i) & 0xffff;
	return state;
}
int main(int argc, char **argv)
{
	return printf("%d\n", fold(100000 * argc)) < 0;
}
END
cat >sbo.plan <<'END'
sbo-plan 1
profiles sbo.profile
guide all

function fold
	version trained o3 profile all
END

train()
{
	gcc -O2 main.c small.c -o plain && ./plain >expected && mkdir dumps &&
		sbo-cc -O2 -fmultiver_train=count main.c small.c -o counting &&
		SBO_TRAIN_DIR=dumps ./counting && "$OUT/helper_profile" all dumps/* >sbo.profile
}

build()
{
	sbo-cc -O2 -g -fchecking -fmultiver_plan=sbo.plan "$@"
}

gives_plain_results()
{
	for policy in pin:base pin:trained rotate; do
		SBO_POLICY=$policy ./prog | cmp - expected
	done
}

inlines_across_files()
{
	build -flto -c main.c small.c
	build -flto main.o small.o -o prog
	gives_plain_results
	objdump -d prog >code
	contains code '<fold.sbo.trained>:'
	not grep 'call.*<mix' code
}

links_with_plain_gcc()
{
	build -c main.c small.c
	ld -r main.o small.o -o both.o
	gcc both.o -o prog
	gives_plain_results
}

guides_in_place()
{
	build -c -fdump-tree-optimized-blocks-details=guided small.c
	contains guided 'count 6[0-9]{10} \((precise|adjusted)'
	readelf -SW small.o >sections
	not grep sbo_records sections
}

notes_a_mistyped_profile()
{
	sed 's/^guide all/guide al/' sbo.plan >typo.plan
	LC_ALL=C sbo-cc -O2 -fmultiver_plan=typo.plan -c small.c 2>notes
	contains notes "typo.plan has no profile 'al'"
}

require train
check "a profile that does not exist is dropped with a note" notes_a_mistyped_profile
check "with -flto, a callee from another file is inlined into a version" inlines_across_files
check "guided objects are ordinary ones" links_with_plain_gcc
check "a function without versions gets its counts" guides_in_place
finish
