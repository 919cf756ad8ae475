#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# A plan's guide and lto lines, for code that gets no trampoline.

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
lto main.c
lto small.c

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

has_bytecode()
{
	readelf -SW "$1" | grep -q '\.gnu\.lto_'
}

inlines_across_files()
{
	build -c main.c small.c
	build main.o small.o -o prog
	gives_plain_results
	objdump -d prog >code
	contains code '<fold.sbo.trained>:'
	not grep 'call.*<mix' code
}

links_without_lto()
{
	build -c main.c small.c
	gcc -fno-use-linker-plugin main.o small.o "$O/lib/libsbo.a" -o prog
	gives_plain_results
}

guides_in_place()
{
	build -c -fdump-tree-optimized-blocks-details=guided small.c
	contains guided 'count 6[0-9]{10} \((precise|adjusted)\)'
	readelf -SW small.o >sections
	not grep sbo_records sections
}

keeps_risky_files_out()
{
	mkdir assembly loose
	{ cat small.c && echo '__asm__(".symver mix, mix@V1");'; } >assembly/small.c
	{ cat small.c && echo 'float f(float a, float b) { return a * b + a; }'; } >loose/small.c
	cp small.c unlisted.c
	for arguments in assembly/small.c '-ffast-math loose/small.c' unlisted.c; do
		# shellcheck disable=SC2086 # One word for each argument.
		build -c $arguments -o risky.o
		not has_bytecode risky.o
	done
	build -c loose/small.c -ffp-contract=off -o strict.o
	has_bytecode strict.o
}

require train
check "a callee from another file is inlined into a version" inlines_across_files
check "the same objects link without LTO" links_without_lto
check "a function without versions gets its counts" guides_in_place
check "top-level assembly, loose floating point and unlisted files get no LTO" keeps_risky_files_out
finish
