#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# The library in every kind of link, and under every checker.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/report.sh"

# build COMPILER [ARGUMENT...]
build()
{
	"$@" -O1 -g -pthread -I"$TOP/lib/include" -o calls "$HERE/helper_calls.c" "$O/lib/libsbo.a"
}

works_with()
{
	build "$@"
	# The sanitizers' address layouts clash with the widest randomisation.
	reporting setarch -R ./calls
	equal "$(cat stdout)" quick
	report_is '.functions[] | select(.name == "hot").version' quick
}

passes_valgrind()
{
	build gcc
	reporting valgrind -q --error-exitcode=1 ./calls
	report_is '.functions[0].switches > 0' true
}

is_a_small_guest()
{
	equal "$(readelf -d "$OUT/first.so" | grep NEEDED | grep -cv 'libc\.so\|ld-linux')" 0
	test $(($(readelf -lW "$OUT/first.so" | awk '$1 == "TLS" { print $6 }'))) -le 32
	readelf -W --dyn-syms "$OUT/first.so" | grep -v HIDDEN >exported
	not grep sbo_ exported
}

runs_example()
{
	gcc -O2 -Wall -Wextra -Werror -I"$O/include" -o example "$TOP/examples/$1.c" "$O/lib/libsbo.a"
	exits 0 ./example
	contains stdout "$2"
}

engine=self
[ ! -w /dev/sbo ] || engine=kmod

check "a static link" works_with gcc -static
check "a static position-independent link" works_with gcc -static-pie -fPIE
check "a link that drops unused sections" works_with gcc -ffunction-sections -Wl,--gc-sections
check "musl" works_with musl-gcc
check "musl, statically" works_with musl-gcc -static
check "versioned code inside malloc" works_with gcc -fno-builtin "$HERE/data/allocator.c"
check "ASan and UBSan" works_with gcc -fsanitize=address,undefined -fno-sanitize-recover=all
check "TSan" works_with gcc -fsanitize=thread
check "valgrind" passes_valgrind
check "two libraries share one report, and unload without a leak" unloads_cleanly $engine
check "a library needs only libc and 32 bytes of TLS, and exports nothing" is_a_small_guest
check "the example of hand-written versions" runs_example versions '^dense: '
check "the example of a policy" runs_example policy 'ran short$'
check "the example of reading signals" runs_example signals '^engine: '
finish
