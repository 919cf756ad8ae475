#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# The -fmultiver flags, SBO_MULTIVER, presets, and the two ways to reach the plugin.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/compare.sh"

export LC_ALL=C
cp "$DATA/kernels.c" .

changes_nothing_unasked()
{
	gcc -O2 -g3 kernels.c -o plain
	sbo-cc -O2 -g3 kernels.c -o same
	cmp plain same
	sbo-cc -O2 -g3 -fmultiver_funcs=absent kernels.c -o same
	cmp plain same
}

defaults_to_the_papers_pair()
{
	"$@" -O2 -fmultiver_funcs=filter,nearest_tile kernels.c -o program
	equal "$(SBO_POLICY=pin:aggressive SBO_REPORT=report.json ./program >/dev/null &&
		jq -r '[.functions[] | .name + " " + .version] | sort | join(",")' report.json)" \
		"filter aggressive,nearest_tile aggressive"
	has_symbol program 'filter\.sbo\.base'
	not has_symbol program 'brightness\.sbo'
}

from_a_moved_tree()
{
	mkdir 'odd $ dir'
	cp -a "$O/bin" "$O/include" "$O/lib" 'odd $ dir'
	defaults_to_the_papers_pair './odd $ dir/bin/sbo-cc' -flto
}

marked_in_source()
{
	cat >marked.c <<-'END'
		#include <sbo.h>
		SBO_MULTIVER static int square(int x) { return x * x; }
		int main(int argc, char **argv) { return square(argc + 2) != 9 || !argv; }
	END
	sbo-cc -O2 -Wall -Werror marked.c -o marked
	./marked
	has_symbol marked 'square\.sbo\.aggressive'
	gcc -O2 -Wall -Werror -I"$O/include" marked.c -o marked
}

names_in_cxx()
{
	sbo-c++ -O2 -fmultiver_funcs=shapes::area,second,_Z7advance7tracked -c "$DATA/objects.cc"
	has_symbol objects.o '_ZN6shapes4area.*\.sbo\.base'
	has_symbol objects.o '_ZNK4both6second.*\.sbo\.base'
	has_symbol objects.o '_Z7advance7tracked\.sbo\.base'
	not has_symbol objects.o '_ZNK4both5first.*\.sbo\.base'
}

includes_callees()
{
	cat >calls.c <<-'END'
		__attribute__((noinline)) int leaf(int x) { return x * x; }
		__attribute__((noinline)) int inner(int x) { return leaf(x) + 1; }
		int outer(int x) { return inner(x) + 1; }
	END
	sbo-cc -O2 -fmultiver_funcs=outer,leaf -fmultiver_versions=o3 -c calls.c
	code_of calls.o outer.sbo.o3
	contains code '<inner\.sbo\.o3\.0>'
	code_of calls.o inner.sbo.o3.0
	contains code '<leaf\.sbo\.o3>'
	code_of calls.o inner.sbo.base.0
	contains code '<leaf\.sbo\.base>'
}

adds_no_warnings()
{
	cat >warns.c <<-'END'
		char small[3];
		void copy(const char *from, int n) { for (int i = 0; i < n; i++) small[i] = from[i] + 1; }
		int unset(int x) { int y; if (x) y = copy != 0; __builtin_puts("?"); return x ? x : y; }
	END
	sbo-cc -O2 -Werror=stringop-overflow -Wuninitialized -fmultiver_funcs=copy,unset \
		-fmultiver_versions="$VERSIONS" -c warns.c 2>warnings
	gcc -O2 -Wuninitialized -c warns.c 2>expected
	equal "$(grep -c warning: warnings)" "$(grep -c warning: expected)"
}

own_preset()
{
	mkdir -p 'my=presets'
	printf 'sbo-preset 1\nflags %s\n' "$1" >'my=presets/my-own.preset'
	sbo-cc -O2 '-fmultiver_presets=my=presets' -fmultiver_funcs=brightness \
		-fmultiver_versions=my-own -c kernels.c
}

takes_own_preset()
{
	own_preset '-O3 --param vect-epilogues-nomask=0'
	has_symbol kernels.o 'brightness\.sbo\.my_own'
}

refuses_bad_presets()
{
	for flag in -ffast-math -fno-strict-aliasing -fno-such-flag -fPIC -Ofast; do
		exits 1 own_preset "$flag"
		contains stderr 'my=presets/my-own.preset:2: '
	done
}

# refuses PATTERN FLAG
refuses()
{
	exits 1 sbo-cc -O2 "$2" -c kernels.c
	contains stderr "$1"
}

refuses_bad_flags()
{
	refuses "preset 'v9' .* is unknown" -fmultiver_versions=base,v9
	refuses "takes 'n-version' or 'alternate', not 'both'" -fmultiver_scheme=both
	refuses "unknown flag '-fmultiver_func'; use funcs" -fmultiver_func=filter
	refuses "needs '=' and a value" -fmultiver_funcs=
	refuses 'nowhere\.plan' -fmultiver_plan=nowhere.plan
}

names_the_missing_plugin()
{
	printf '#!/bin/sh\necho sbo.so\n' >other-gcc
	chmod +x other-gcc
	SBO_GCC=$TMP/other-gcc exits 1 sbo-cc -c kernels.c
	contains stderr 'no plugin for .*other-gcc.*make install'
}

check "with nothing to version, the output is plain GCC's" changes_nothing_unasked
check "sbo-cc makes base and aggressive" defaults_to_the_papers_pair sbo-cc
check "so does gcc -specs" defaults_to_the_papers_pair "${SBO_GCC:-gcc}" -specs="$O/lib/sbo/sbo.specs"
check "so does a tree moved to an odd path" from_a_moved_tree
check "SBO_MULTIVER needs no flag, and plain GCC ignores it" marked_in_source
check "C++ functions go by their plain, scoped or mangled name" names_in_cxx
check "a version includes its callees, and holds no trampoline" includes_callees
check "versions add no warnings" adds_no_warnings
check "users can define presets" takes_own_preset
check "a preset that could change results is refused, with its line" refuses_bad_presets
check "bad flags name their remedy" refuses_bad_flags
check "a compiler without a plugin is named" names_the_missing_plugin
finish
