// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Counts a version's work, so that calls of different lengths can be compared. The count
 * lives in a register and is stored when its loop ends. GCC replaces it with the trip
 * count wherever it knows one, which is wherever it could vectorise. Loops of fixed
 * length say nothing, and are left as they are for the unroller.
 */

#include "plugin.h"

static bool can_count(class loop *loop)
{
	for (edge exit : get_loop_exit_edges(loop))
		if (exit->flags & EDGE_ABNORMAL)
			return false;
	return !bb_has_abnormal_pred(loop->header) && EDGE_COUNT(loop->header->preds) == 2;
}

static void find_loops(class loop *outer, vec<class loop *> *counted)
{
	for (class loop *loop = outer->inner; loop; loop = loop->next) {
		if (TREE_CODE(number_of_latch_executions(loop)) != INTEGER_CST && can_count(loop))
			counted->safe_push(loop);
		else
			find_loops(loop, counted);
	}
}

static void store_on(edge exit, tree trips)
{
	/* No pointer in the program has this type, so no store of its own is held up. */
	tree type = build_distinct_type_copy(build_nonstandard_integer_type(64, true));
	tree total = memory_at(type, build_fold_addr_expr(thread_state()), offsetof(sbo_tls, work));
	tree before = make_ssa_name(uint64_type_node), after = make_ssa_name(uint64_type_node);

	gsi_insert_on_edge(exit, gimple_build_assign(before, total));
	gsi_insert_on_edge(exit, gimple_build_assign(after, PLUS_EXPR, before, trips));
	gsi_insert_on_edge(exit, gimple_build_assign(unshare_expr(total), after));
}

static void count_trips(class loop *loop)
{
	tree before = make_ssa_name(uint64_type_node), after = make_ssa_name(uint64_type_node);
	gphi *phi = create_phi_node(before, loop->header);
	gimple_stmt_iterator top = gsi_after_labels(loop->header);

	add_phi_arg(phi, build_zero_cst(uint64_type_node), loop_preheader_edge(loop),
		    UNKNOWN_LOCATION);
	add_phi_arg(phi, after, loop_latch_edge(loop), UNKNOWN_LOCATION);
	gsi_insert_before(
		&top,
		gimple_build_assign(after, PLUS_EXPR, before, build_one_cst(uint64_type_node)),
		GSI_SAME_STMT);
	/* A call that never comes back is not timed. */
	for (edge exit : get_loop_exit_edges(loop))
		if (!(exit->flags & EDGE_EH) && EDGE_COUNT(exit->dest->succs))
			store_on(exit, before);
}

void count_work()
{
	auto_vec<class loop *> counted;

	if (!has_loop(cfun) || cfun->calls_setjmp)
		return;
	loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
	scev_initialize();
	find_loops(current_loops->tree_root, &counted);
	scev_finalize();
	for (class loop *loop : counted)
		count_trips(loop);
	gsi_commit_edge_inserts();
	loop_optimizer_finalize();
	finish_function_edit();
}
