// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * The narrow rewrite: keeps a 64-bit sum of narrower terms in 32 bits, where the loop is short
 * enough for that to lose nothing. Widening each term costs a vector loop more than adding it.
 * A 32-bit term needs two sums: one of its upper half, and one of all of it, which may wrap.
 */

#include "lanes.h"
#include "streams.h"

#define HALF_BITS 16
#define MAX_NARROW_TRIPS (1 << HALF_BITS)
/* In a shorter loop, putting the sum together again costs more than was saved. */
#define MIN_NARROW_TRIPS 16

/* Returns the term as it was before widening, if @phi does nothing but add up such terms. */
static tree narrow_term(gphi *phi)
{
	tree sum = gimple_phi_result(phi);
	use_operand_p use;
	gimple *add;

	if (!is_whole_integer(TREE_TYPE(sum)) || element_precision(sum) != 4 * HALF_BITS ||
	    !single_imm_use(sum, &use, &add) || !nr_vector_operands(add) ||
	    gimple_assign_rhs_code(add) != PLUS_EXPR || gimple_assign_lhs(add) != next_value(phi))
		return NULL_TREE;

	tree term =
		gimple_assign_rhs1(add) == sum ? gimple_assign_rhs2(add) : gimple_assign_rhs1(add);
	gimple *widen = TREE_CODE(term) == SSA_NAME ? SSA_NAME_DEF_STMT(term) : NULL;

	if (!widen || !gimple_assign_cast_p(widen) || !nr_vector_operands(widen))
		return NULL_TREE;
	term = gimple_assign_rhs1(widen);
	return INTEGRAL_TYPE_P(TREE_TYPE(term)) && element_precision(term) <= 2 * HALF_BITS &&
			       !expr_invariant_in_loop_p(gimple_bb(phi)->loop_father, term) ?
		       term :
		       NULL_TREE;
}

static void list_wide_sums(class loop *loop, vec<gphi *> *sums)
{
	for (gphi_iterator at = gsi_start_nonvirtual_phis(loop->header); !gsi_end_p(at);
	     gsi_next_nonvirtual_phi(&at))
		if (narrow_term(at.phi()))
			sums->safe_push(at.phi());
}

static bool has_wide_sums(class loop *loop)
{
	HOST_WIDE_INT expected = estimated_loop_iterations_int(loop);
	auto_vec<gphi *> sums;
	loop_memory memory;

	list_wide_sums(loop, &sums);
	return !sums.is_empty() && single_exit(loop) && !loop->dont_vectorize &&
	       (expected < 0 || (expected >= MIN_NARROW_TRIPS && expected < MAX_NARROW_TRIPS)) &&
	       list_accesses(loop, &memory);
}

static tree add_up(emitter *out, class loop *loop, tree term)
{
	tree before = make_ssa_name(uint32_type_node);
	tree after = calculate(out, PLUS_EXPR, before, cast(out, uint32_type_node, term));

	add_phi(before, loop_preheader_edge(loop), build_zero_cst(uint32_type_node),
		loop_latch_edge(loop), after);
	return after;
}

/* The whole sum is still made in each iteration. GCC will move that to after the loop. */
static void narrow_sum(class loop *loop, gphi *phi)
{
	gimple_stmt_iterator at = gsi_for_stmt(SSA_NAME_DEF_STMT(next_value(phi)));
	tree term = narrow_term(phi), half = build_int_cst(integer_type_node, HALF_BITS);
	tree word = build_nonstandard_integer_type(2 * HALF_BITS, TYPE_UNSIGNED(TREE_TYPE(term)));
	tree first = PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop));
	emitter out = {};
	tree all = add_up(&out, loop, term), total;

	if (element_precision(term) <= HALF_BITS) {
		total = cast(&out, uint64_type_node, cast(&out, word, all));
	} else {
		tree upper = add_up(&out, loop,
				    calculate(&out, RSHIFT_EXPR, cast(&out, word, term), half));
		tree lower =
			calculate(&out, MINUS_EXPR, all, calculate(&out, LSHIFT_EXPR, upper, half));

		upper = cast(&out, uint64_type_node, cast(&out, word, upper));
		total = calculate(&out, PLUS_EXPR, calculate(&out, LSHIFT_EXPR, upper, half),
				  cast(&out, uint64_type_node, lower));
	}
	total = calculate(&out, PLUS_EXPR, total, cast(&out, uint64_type_node, first));
	gsi_insert_seq_before(&at, out.statements, GSI_SAME_STMT);
	gimple_assign_set_rhs_with_ops(&at, NOP_EXPR, total);
	update_stmt(gsi_stmt(at));
}

static void narrow_loop(class loop *loop)
{
	auto_vec<tree> conditions;
	auto_vec<gphi *> sums;
	tree latch_runs = bound_latch_runs(loop, &conditions);

	if (!latch_runs)
		return;
	conditions.safe_push(
		fold_build2(LT_EXPR, boolean_type_node, latch_runs, size_int(MAX_NARROW_TRIPS)));

	class loop *fallback = prune_conditions(&conditions) ? make_fallback(loop) : NULL;

	if (!fallback)
		return;
	fall_back_unless(loop, fallback, conditions);
	list_wide_sums(loop, &sums);
	for (gphi *phi : sums) {
		report_rewrite(SSA_NAME_DEF_STMT(next_value(phi)), "sum narrowed");
		narrow_sum(loop, phi);
	}
	scev_reset();
}

unsigned int narrow_sums()
{
	return flag_tree_loop_vectorize ? guard_loops(has_wide_sums, narrow_loop) : 0;
}
