#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# A versioned function keeps its symbol, its linkage and its address.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/compare.sh"

ALL="-O2 -fmultiver_funcs=* -fmultiver_versions=$VERSIONS"
set -f

cat >library.c <<'END'
static int local(int x) { static int calls; return x + ++calls; }
__attribute__((weak)) int fallback(int x) { return -x; }
int replaceable(int x) { return 2 * x; }
int another_name(int x) __attribute__((alias("replaceable")));
int (*address(void))(int) { return replaceable; }
int combine(int x) { return local(x) + 10 * fallback(x) + 100 * replaceable(x) + another_name(x); }
END
cat >program.c <<'END'
#include <stdio.h>
int combine(int), replaceable(int), (*address(void))(int);
static int local(int x) { static int calls; return x * ++calls; }
int fallback(int x) { return x + 1; }
#ifdef INTERPOSE
int replaceable(int x) { return 3 * x; }
#endif
int main(void)
{
	for (int i = 0; i < 20; i++)
		printf("%d %d %d\n", local(i), combine(i), address() == replaceable);
}
END

# The report appears only if the library was linked.
has_library()
{
	rm -f report.json
	SBO_REPORT=report.json "$1" >/dev/null
	contains report.json '"combine"'
}

# shellcheck disable=SC2086 # ALL is several flags.
one_executable()
{
	gcc -O2 "$@" library.c program.c -o plain
	sbo-cc $ALL "$@" -c library.c program.c
	sbo-cc -O2 "$@" library.o program.o -o versioned
	same_output ./plain ./versioned
	has_library ./versioned
}

# shellcheck disable=SC2086
shared_library()
{
	gcc -O2 -fPIC -shared library.c -o libplain.so
	gcc -O2 -DINTERPOSE program.c ./libplain.so -o plain
	sbo-cc $ALL -fPIC -shared "$@" library.c -o libversioned.so
	gcc -O2 -DINTERPOSE program.c ./libversioned.so -o versioned
	same_output ./plain ./versioned
	has_library ./versioned
	nm -Dg libversioned.so >exported
	not contains exported '\.sbo|sbo_(enter|tls)|init_sbo'
}

# shellcheck disable=SC2086
plain_link_runs_base()
{
	gcc -O2 library.c program.c -o plain
	sbo-cc $ALL -c library.c program.c
	gcc library.o program.o -o relinked
	same_output ./plain ./relinked
	sbo-cc $ALL -fPIC -c library.c
	gcc -shared library.o -o librelinked.so
	gcc program.o ./librelinked.so -o relinked
	same_output ./plain ./relinked
}

# shellcheck disable=SC2086
partial_link()
{
	gcc -O2 library.c program.c -o plain
	sbo-cc $ALL -r library.c -o part.o
	sbo-cc $ALL part.o program.c -o versioned
	same_output ./plain ./versioned
}

inline_function_in_two_files()
{
	echo 'inline int ticket() { static int last; return ++last; }' >ticket.h
	printf '#include "ticket.h"\nint other() { return ticket(); }\n' >one.cc
	printf '#include "ticket.h"\nint other();\nint main() { %s }\n' \
		'for (int i = 0; i < 9; i++) __builtin_printf("%d\n", other() + ticket());' >two.cc
	g++ -O2 one.cc two.cc -o plain
	sbo-c++ -O2 -fmultiver_funcs=ticket -fmultiver_versions="$VERSIONS" one.cc two.cc -o versioned
	same_output ./plain ./versioned
}

check "weak symbols, aliases, addresses and same-named statics" one_executable
check "the same with LTO" one_executable -flto
check "the same in a static link, with unused sections dropped" one_executable -static \
	-ffunction-sections -fdata-sections -Wl,--gc-sections
check "the same without PIE" one_executable -fno-pie -no-pie
check "a shared library's functions can still be interposed" shared_library
check "the same under -nostdlib, as libtool links" shared_library -nostdlib -lc \
	"$(gcc -print-file-name=crtbeginS.o)" "$(gcc -print-file-name=crtendS.o)"
# The specs of some builds of GCC pass options that gold lacks.
if echo 'int main(void) { return 0; }' | gcc -fuse-ld=gold -xc - -o gold-works; then
	check "an executable linked by gold" one_executable -fuse-ld=gold
	check "a shared library linked by gold" shared_library -fuse-ld=gold
else
	skip "links by gold" "plain GCC cannot link with it either"
fi
check "plain GCC can link versioned objects" plain_link_runs_base
check "a partial link leaves the library for the last one" partial_link
check "an inline function stays one function" inline_function_in_two_files
finish
