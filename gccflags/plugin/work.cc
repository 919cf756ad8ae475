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

#if defined(TARGET_AVX512F)
/*
 * Short of registers, GCC 12 may load a TLS offset into a vector register. Linkers accept that
 * relocation only on a plain mov or add, so versions keep it out of GCC's sight.
 */
static tree thread_state_on(edge exit)
{
	static const char text[] =
		"{mov %%fs:0, %0|mov %0, QWORD PTR fs:0}\n\t"
		"{add sbo_tls@gottpoff(%%rip), %0|add %0, QWORD PTR sbo_tls@gottpoff[rip]}";
	tree address = make_ssa_name(build_pointer_type(TREE_TYPE(thread_state())));
	tree constraint = build_tree_list(NULL_TREE, build_string(sizeof("=r"), "=r"));
	vec<tree, va_gc> *outputs = NULL;

	vec_safe_push(outputs, build_tree_list(constraint, address));
	SSA_NAME_DEF_STMT(address) = gimple_build_asm_vec(text, NULL, outputs, NULL, NULL);
	gsi_insert_on_edge(exit, SSA_NAME_DEF_STMT(address));
	return address;
}
#else
static tree thread_state_on(edge)
{
	return build_fold_addr_expr(thread_state());
}
#endif

static void store_on(edge exit, tree trips)
{
	/* No pointer in the program has this type, so no store of its own is held up. */
	tree type = build_distinct_type_copy(build_nonstandard_integer_type(64, true));
	tree total = memory_at(type, thread_state_on(exit), offsetof(sbo_tls, work));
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
