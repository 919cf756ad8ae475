#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Every version gives what plain GCC gives, and what cannot is left alone with the reason.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/compare.sh"

forwards_everything()
{
	matches_plain '*' signatures.c "$@"
	has_symbol versioned 'scale_large\.sbo\.o3'
	has_symbol versioned 'attempt\.sbo\.o3'
	contains notes "'add_all' is left alone: .*variable arguments"
}

keeps_objects_and_unwinding()
{
	matches_plain '*' objects.cc -pthread "$@"
	has_symbol versioned '_Z7advance7tracked\.sbo\.o3'
}

old_style_definition()
{
	cat >old.c <<-'END'
		double half(x, c) float x; char c; { return x / 2 + c; }
		int main(int argc, char **argv) { __builtin_printf("%a\n", half(argc + .1, -3)); }
	END
	DATA=$TMP matches_plain half old.c -std=gnu17
}

never_fuses()
{
	matches_plain rotate_pairs,dot rounding.c
	code_of versioned rotate_pairs.sbo.v3
	contains code 'vmulps.*ymm'
	not contains code 'vfn?m(add|sub)'
}

leaves_loose_arithmetic()
{
	matches_plain rotate_pairs,dot rounding.c "$@"
	contains notes "'dot' is left alone: .*-fmultiver_fp=relaxed"
	not has_symbol versioned '.*\.sbo\.'
	sbo-cc -O2 "$@" -fmultiver_fp=relaxed -fmultiver_funcs=dot "$DATA/rounding.c" -o relaxed
	has_symbol relaxed 'dot\.sbo\.aggressive'
}

copies_private_labels_only()
{
	matches_plain interpret,resume labels.c "$@"
	has_symbol versioned 'interpret\.sbo\.o3'
	contains notes "'resume' is left alone: .*labels"
}

leaves_code_addresses_alone()
{
	cat >addresses.c <<-'END'
		int outer(int n)
		{
			__label__ odd, even;
			void *choose(int n) { return n & 1 ? &&odd : &&even; }
			goto *choose(n);
		odd:	return 1;
		even:	return 2;
		}
		__attribute__((noinline)) void *caller(void) { return __builtin_return_address(0); }
		void *volatile site;
		__attribute__((noinline, noclone)) void *single(void) { return site = caller(); }
		int main(int n, char **argv) { return outer(n) != 1 || single() != single(); }
	END
	LC_ALL=C sbo-cc -O2 '-fmultiver_funcs=*' -fmultiver_versions=base,o3 addresses.c \
		-o addresses 2>notes
	SBO_POLICY=rotate ./addresses
	contains notes "'outer' is left alone: .*labels"
	contains notes "'single' is left alone: .*noclone"
}

respects_machine_code()
{
	matches_plain '*' x86.c -Wno-psabi "$@"
	has_symbol versioned 'intrinsics\.sbo\.v4'
	has_symbol versioned 'numbered_label\.sbo\.v4'
	has_symbol versioned 'passes_wide\.sbo\.o3'
	not has_symbol versioned 'passes_wide\.sbo\.v3'
	contains notes "'passes_wide' gets no versions with wider vectors"
	contains notes "'named_label' is left alone: .*assembly"
	contains notes "'own_target' is left alone: .*target"
	contains notes "'prefers_first' is left alone: .*ifunc"
}

# Left to GCC, the offset may end up in a vector register, which no linker accepts.
hides_tls_offset_from_versions()
{
	echo 'void twice(int *a, int n) { while (n--) a[n] *= 2; }' >twice.c
	for syntax in att intel; do
		sbo-cc -O2 -fPIC -masm="$syntax" -fmultiver_funcs=twice -fmultiver_versions=v4 -c twice.c
		objdump -drw twice.o | sed -n '/<twice.sbo.v4>:/,/^$/p' | grep GOTTPOFF >offsets
		not grep -vw add offsets
	done
}

keeps_users_flags()
{
	matches_plain '*' promises.c -fwrapv -fno-strict-aliasing -frounding-math \
		-fstack-protector-strong -D_FORTIFY_SOURCE=2
	contains expected '^0 0 0x1.5555555555556p-2'
	code_of versioned greet.sbo.o3
	contains code __stack_chk_fail
	contains code 'cpy_chk'
}

# uses FLAG VERSION REGISTER: whether that version of a vector loop has such registers.
uses()
{
	sbo-cc -O2 "$1" -fmultiver_funcs=add -fmultiver_versions="$2" -c "$DATA/promises.c" &&
		code_of promises.o "add.sbo.$2" || exit
	contains code "$3"
}

keeps_users_target()
{
	uses -g v4 zmm
	not uses -mno-avx512f v4 zmm
	uses -mno-avx512f v4 ymm
	not uses -mno-avx v3 ymm
	uses -march=haswell o3 ymm
	not uses -fno-tree-vectorize v3 ymm
}

keeps_openmp()
{
	matches_plain '*' parallel.c -fopenmp
	has_symbol versioned 'cubes\._omp_fn\.0\.sbo\.o3'
}

own_memset_does_not_call_itself()
{
	cat >fill.c <<-'END'
		void *memset(void *to, int byte, unsigned long size)
		{
			for (unsigned long i = 0; i < size; i++)
				((char *)to)[i] = byte;
			return to;
		}
	END
	sbo-cc -O2 -ffreestanding -fmultiver_funcs=memset -fmultiver_versions=o3 -S fill.c
	contains fill.s '^memset\.sbo\.o3:'
	not contains fill.s '^\s(call|jmp|bl?)\s+memset(@PLT)?$'
}

check "arguments and results of every kind" forwards_everything
check "the same at -O0, with debug information" forwards_everything -O0 -g
check "the same at -Os, with LTO" forwards_everything -Os -flto -g
check "the same with sanitizers" forwards_everything -fsanitize=address,undefined
check "exceptions, cancellation, thunks and copy constructors" keeps_objects_and_unwinding -g
check "the same with LTO" keeps_objects_and_unwinding -flto
check "a definition without a prototype" old_style_definition
check "-ffast-math arithmetic is left alone unless relaxed" leaves_loose_arithmetic -ffast-math
check "label tables are copied unless an address escapes" copies_private_labels_only
check "the same with LTO" copies_private_labels_only -flto
check "labels that nested functions name, and noclone" leaves_code_addresses_alone
check "OpenMP" keeps_openmp
check "a program's own memset" own_memset_does_not_call_itself
if gcc -dumpmachine | grep -q x86_64; then
	check "no multiplication and addition are fused" never_fuses
	check "vectors, intrinsics, assembly, targets and ifuncs" respects_machine_code
	check "the same in a static link" respects_machine_code -static
	check "the count of work links under any register pressure" hides_tls_offset_from_versions
	check "the user's semantic and hardening flags hold" keeps_users_flags
	check "the user's -march, -mno- and -fno- flags hold" keeps_users_target
	if grep -qw fma /proc/cpuinfo; then
		check "a base with FMA leaves arithmetic alone" leaves_loose_arithmetic -mfma
	fi
fi
finish
