// SPDX-License-Identifier: GPL-3.0-or-later
/* Lets a rewrite assume things of a loop, by keeping a copy to run when they do not hold. */

#include "plugin.h"

#define MAX_GUARDED_LOOPS 64
#define MAX_GUARDED_INSNS 600
#define FALLBACK_ODDS 100

static bool can_be_guarded(class loop *loop)
{
	return optimize_loop_for_speed_p(loop) && can_duplicate_loop_p(loop) &&
	       !(loop_preheader_edge(loop)->flags & EDGE_IRREDUCIBLE_LOOP) &&
	       tree_num_loop_insns(loop, &eni_size_weights) <= MAX_GUARDED_INSNS;
}

class loop *make_fallback(class loop *loop)
{
	profile_probability always = profile_probability::always();

	initialize_original_copy_tables();

	class loop *fallback =
		loop_version(loop, boolean_true_node, NULL, always, always, always, always, true);

	free_original_copy_tables();
	update_ssa(TODO_update_ssa);
	return fallback;
}

void always_fall_back(class loop *fallback)
{
	basic_block choice = single_pred(loop_preheader_edge(fallback)->src);
	gcond *test = as_a<gcond *>(gsi_stmt(gsi_last_bb(choice)));

	gimple_cond_make_false(test);
	update_stmt(test);
}

void fall_back_unless(class loop *loop, class loop *fallback, const vec<tree> &conditions)
{
	profile_probability fails = profile_probability::always().apply_scale(1, FALLBACK_ODDS);
	basic_block entry = loop_preheader_edge(fallback)->src;

	for (tree condition : conditions) {
		basic_block block = split_edge(loop_preheader_edge(loop));

		split_edge(single_succ_edge(block));
		condition = value_in(block, condition);
		leave_if(block, EQ_EXPR, condition, build_zero_cst(TREE_TYPE(condition)), entry,
			 fails.apply_scale(1, conditions.length()));
	}
	entry->count = entry->count.apply_probability(fails);
	scale_loop_frequencies(fallback, fails);
}

tree bound_latch_runs(class loop *loop, vec<tree> *conditions)
{
	tree_niter_desc count;

	for (edge exit : get_loop_exit_edges(loop)) {
		if (!number_of_iterations_exit_assumptions(loop, exit, &count, NULL) ||
		    TYPE_PRECISION(TREE_TYPE(count.niter)) > TYPE_PRECISION(sizetype))
			continue;
		conditions->safe_push(count.assumptions);
		conditions->safe_push(invert_truthvalue(count.may_be_zero));
		return fold_convert(sizetype, count.niter);
	}
	return NULL_TREE;
}

bool prune_conditions(vec<tree> *conditions)
{
	unsigned int kept = 0;

	for (tree condition : *conditions) {
		if (integer_zerop(condition) || generic_expr_could_trap_p(condition) ||
		    contains_abnormal_ssa_name_p(condition))
			return false;
		if (!integer_onep(condition))
			(*conditions)[kept++] = condition;
	}
	conditions->truncate(kept);
	return true;
}

unsigned int guard_loops(bool (*suits)(class loop *), void (*rewrite)(class loop *))
{
	auto_vec<class loop *> candidates;

	if (!has_loop(cfun))
		return 0;
	loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
	loop_invariant_motion_in_fun(cfun, false);
	rewrite_into_loop_closed_ssa(NULL, TODO_update_ssa);
	scev_initialize();
	for (class loop *loop : loops_list(cfun, LI_ONLY_INNERMOST))
		if (candidates.length() < MAX_GUARDED_LOOPS && can_be_guarded(loop) && suits(loop))
			candidates.safe_push(loop);
	for (class loop *loop : candidates) {
		rewrite(loop);
		update_memory_state();
	}
	scev_finalize();
	loop_optimizer_finalize();
	return TODO_cleanup_cfg;
}

tree next_value(gphi *phi)
{
	return PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(gimple_bb(phi)->loop_father));
}
