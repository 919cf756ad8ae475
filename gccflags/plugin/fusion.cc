// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * GCC's vectoriser forms fused multiply-add-subtract even under -ffp-contract=off,
 * which rounds once where the user's build rounds twice. This takes them apart again.
 */

#include "plugin.h"

/* Returns 1 in every lane, but -1 in the even ones or the odd ones. */
static tree alternating_signs(tree type, bool even_subtract)
{
	tree plus = build_real(TREE_TYPE(type), dconst1);
	tree minus = build_real(TREE_TYPE(type), dconstm1);
	tree_vector_builder signs(type, 2, 1);

	signs.quick_push(even_subtract ? minus : plus);
	signs.quick_push(even_subtract ? plus : minus);
	return signs.build();
}

static tree multiply_before(gimple_stmt_iterator *at, tree left, tree right)
{
	tree product = make_ssa_name(TREE_TYPE(left));

	gsi_insert_before(at, gimple_build_assign(product, MULT_EXPR, left, right), GSI_SAME_STMT);
	return product;
}

unsigned int split_fused_operations(function *fn)
{
	basic_block block;

	FOR_EACH_BB_FN(block, fn)
		for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
			gimple *call = gsi_stmt(at);
			bool even_subtract = gimple_call_internal_p(call, IFN_VEC_FMADDSUB);

			if (!even_subtract && !gimple_call_internal_p(call, IFN_VEC_FMSUBADD))
				continue;

			tree result = gimple_call_lhs(call);

			if (!result)
				continue;

			tree product = multiply_before(&at, gimple_call_arg(call, 0),
						       gimple_call_arg(call, 1));
			tree term = multiply_before(
				&at, gimple_call_arg(call, 2),
				alternating_signs(TREE_TYPE(result), even_subtract));

			gsi_replace(&at, gimple_build_assign(result, PLUS_EXPR, product, term),
				    false);
		}
	return 0;
}
