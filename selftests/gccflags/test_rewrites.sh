#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Each rewrite changes the code that it is for, and no result. stress_kernels.sh runs more.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/compare.sh"
. "$HERE/differential.sh"

prepare()
{
	gcc -O2 "$DATA/rewrites.c" -o plain -lm && outcome 60 ./plain >reference &&
		expected=reference train -O2 "$DATA/rewrites.c" -lm && "$OUT/helper_plan_all" dumps/*
}

# rewritten FUNCTION PRESET...: a profile-guided version has them, and -fopt-info is in `notes`.
rewritten()
{
	function=$1
	shift
	cat >one.plan <<-END
		sbo-plan 1
		profiles all.profile
		function $function
		version rewritten $* profile training
	END
	: >notes
	# shellcheck disable=SC2086 # One word for each flag.
	sbo-cc -O2 -fchecking -fopt-info-loop-optimized=notes -fmultiver_plan="$PWD/one.plan" \
		$FLAGS "$DATA/rewrites.c" -o versioned -lm
	VERSIONS=rewritten same_output ./plain ./versioned
	code_of versioned "$function.sbo.rewritten"
}

counts_a_loop_with_a_loaded_bound()
{
	rewritten brighten v3 disjoint
	contains notes 'sbo: loop copied for disjoint pointers'
	contains code 'vp(add|sub)b.*ymm'
}

needs_the_rewrite_for_that()
{
	rewritten brighten v3
	not contains code 'vp(add|sub)b'
}

rows_may_be_reused()
{
	rewritten relax v3 disjoint
	contains notes 'sbo: loop copied for disjoint pointers'
}

raises_no_exception()
{
	rewritten divide v3 select
	contains expected '^exceptions 0$'
	contains code 'vdivps.*ymm'
}

# Under flush-to-zero, even 0 + 1e-310 underflows, so no operand makes that arm harmless.
leaves_a_subnormal_constant()
{
	cat >nudge.c <<-'END'
		void nudge(double *values, int length)
		{
			for (int i = 0; i < length; i++)
				values[i] = values[i] > 1 ? values[i] + STEP : 2;
		}
	END
	set -- sbo-cc -O2 -fmultiver_funcs=nudge -fmultiver_versions=select -fopt-info-loop -c nudge.c
	"$@" -DSTEP=1e-300 2>notes
	contains notes 'sbo: branch replaced by selects'
	"$@" -DSTEP=1e-310 2>notes
	not contains notes 'sbo: branch replaced by selects'
}

touches_no_memory_out_of_turn()
{
	rewritten keep_some v3 branchless
	contains notes 'sbo: branch replaced by selects'
	contains code cmov
}

packs_butterflies()
{
	rewritten hadamard "$1" pack
	contains notes 'sbo: statements packed into vectors'
	contains code "vpabsd.*$2"
}

packs_for_baseline()
{
	rewritten fold_shorts o3 pack
	contains notes 'sbo: statements packed into vectors'
}

scans()
{
	rewritten "$1" "$2" scan
	contains notes 'sbo: recurrence vectorised'
	contains code "vpm(in|ax)sd.*$3"
}

slices()
{
	rewritten checksum bold
	contains expected '^check value bb3d$'
	contains notes 'sbo: table loop sliced'
}

leaves_a_table_that_can_be_replaced()
{
	cat >table.c <<-'END'
		const unsigned int table[2] = { 0, 0xedb88320 };
		unsigned int check(unsigned int sum, const char *bytes, int length)
		{
			for (int i = 0; i < length; i++)
				sum = table[sum & 1] ^ sum >> 1 ^ bytes[i];
			return sum;
		}
	END
	set -- sbo-cc -O2 -fmultiver_funcs=check -fmultiver_versions=bold -fopt-info-loop -c table.c
	"$@" -fPIE 2>notes
	contains notes 'sbo: table loop sliced'
	"$@" -fPIC 2>notes
	not contains notes 'sbo: table loop sliced'
}

narrows()
{
	rewritten add_all v3 bold
	equal "$(grep -c 'sbo: sum narrowed' notes)" 3
	contains code 'vpaddd.*ymm'
}

specializes_on_the_width()
{
	rewritten halve_block o3 specialize
	code_of versioned halve_block.sbo.rewritten.case.0
	not contains code div
}

with_flags()
{
	FLAGS=$1
	shift
	"$@"
}

leaves_sanitized_code()
{
	FLAGS=-fsanitize=undefined rewritten relax v3 bold
	not contains notes sbo:
}

if gcc -dumpmachine | grep -q x86_64; then
	require prepare
	check "disjoint vectorises a loop whose bound is in memory" counts_a_loop_with_a_loaded_bound
	check "which GCC alone does not" needs_the_rewrite_for_that
	check "disjoint holds for one run of a loop, at every overlap" rows_may_be_reused
	check "select vectorises floating point, and raises no exception" raises_no_exception
	check "select keeps isfinite() quiet" rewritten triple_finite v3 select
	check "select leaves an arm with a subnormal constant" leaves_a_subnormal_constant
	check "divert neither loads nor stores out of turn" touches_no_memory_out_of_turn
	check "pack vectorises butterflies for AVX2" packs_butterflies v3 ymm
	check "the same for AVX-512, with debug information" with_flags -g packs_butterflies v4 zmm
	check "the same with LTO" with_flags -flto packs_butterflies v3 ymm
	check "pack does without the instructions that a target lacks" packs_for_baseline
	check "scan vectorises an edit distance" scans edit_row v3 ymm
	check "scan falls back where its sums overflow" scans best_path v3 ymm
	check "the same for AVX-512, with debug information" with_flags -g scans best_path v4 zmm
	check "slice takes a CRC eight bytes at a time" slices
	check "the same with LTO, in a position-independent program" with_flags '-flto -fPIC' slices
	check "but not from a table that another module could replace" leaves_a_table_that_can_be_replaced
	check "narrow keeps sums exact at its limit, and past it" with_flags -g narrows
	check "copies are for the argument that steers the hottest code" specializes_on_the_width
	check "sanitized code is not rewritten" leaves_sanitized_code
	compare_kernels 1 3
fi
finish
