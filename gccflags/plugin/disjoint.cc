// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * The disjoint rewrite: tests on entry to a loop that what it writes overlaps nothing else
 * that it touches, and if so runs a copy in which every pointer is restrict. GCC's vectoriser
 * makes such tests too, but tells no other pass. So dead stores stay, values are loaded
 * again after each store, and a bound such as s->length leaves a loop uncountable.
 */

#include "streams.h"

#define MAX_CONDITIONS 64
/* Each condition must guard this many executed instructions. */
#define INSNS_PER_CONDITION 12
#define ASSUMED_TRIPS 16

static bool have_one_base(const memory_access &a, const memory_access &b)
{
	tree left = get_base_address(*a.place), right = get_base_address(*b.place);

	if (TREE_CODE(left) == MEM_REF && TREE_CODE(right) == MEM_REF)
		return TREE_OPERAND(left, 0) == TREE_OPERAND(right, 0);
	return left == right;
}

/* Whether @access may meet a store through the same pointer, or else through another. */
static bool meets_store(const loop_memory *memory, const memory_access &access, bool same_base)
{
	for (const memory_access &store : memory->accesses)
		if (store.writes && have_one_base(store, access) == same_base &&
		    refs_may_alias_p(*store.place, *access.place))
			return true;
	return false;
}

static bool is_candidate(class loop *loop)
{
	loop_memory memory;

	if (!list_accesses(loop, &memory))
		return false;
	for (const memory_access &access : memory.accesses)
		if (meets_store(&memory, access, false))
			return true;
	return false;
}

static bool runs_every_iteration(class loop *loop, basic_block block)
{
	for (edge exit : get_loop_exit_edges(loop))
		if (!dominated_by_p(CDI_DOMINATORS, exit->src, block))
			return false;
	return dominated_by_p(CDI_DOMINATORS, loop->latch, block);
}

/*
 * A load that follows a store may read too early, and the conditions will then fail. But they
 * come after all that is hoisted, so such a value must not be used as an address before them.
 */
struct hoisting {
	class loop *loop;
	const loop_memory *memory;
	auto_bitmap doubtful;
};

static bool follows_a_store(class loop *loop, gimple *load)
{
	gimple *state = SSA_NAME_DEF_STMT(gimple_vuse(load));

	return !is_a<gphi *>(state) || gimple_bb(state) != loop->header;
}

static bool may_hoist_load(const loop_memory *memory, gimple *load)
{
	for (const memory_access &access : memory->accesses)
		if (access.statement == load)
			return !meets_store(memory, access, true);
	return false;
}

static bool admit_invariant(hoisting *work, gimple *statement)
{
	tree result = is_gimple_assign(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
	bool doubtful = false;
	ssa_op_iter at;
	tree used;

	if (!result || TREE_CODE(result) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result))
		return false;
	FOR_EACH_SSA_TREE_OPERAND(used, statement, at, SSA_OP_USE) {
		if (!expr_invariant_in_loop_p(work->loop, used))
			return false;
		doubtful |= bitmap_bit_p(work->doubtful, (int)SSA_NAME_VERSION(used));
	}
	if (gimple_vuse(statement)) {
		if (doubtful || !may_hoist_load(work->memory, statement))
			return false;
		doubtful = follows_a_store(work->loop, statement);
	} else if (gimple_could_trap_p(statement) ||
		   FLOAT_TYPE_P(TREE_TYPE(gimple_assign_rhs1(statement)))) {
		return false;
	}
	if (doubtful)
		bitmap_set_bit(work->doubtful, (int)SSA_NAME_VERSION(result));
	return true;
}

/* Assumes that what the loop loads from fixed addresses stays the same. */
static void hoist_invariants(class loop *loop, const loop_memory *memory)
{
	basic_block *blocks = get_loop_body_in_dom_order(loop);
	hoisting work;

	work.loop = loop;
	work.memory = memory;
	for (unsigned int i = 0; i < loop->num_nodes; i++) {
		if (!runs_every_iteration(loop, blocks[i]))
			continue;
		for (gimple_stmt_iterator at = gsi_start_bb(blocks[i]); !gsi_end_p(at);) {
			gimple *statement = gsi_stmt(at);

			if (!admit_invariant(&work, statement)) {
				gsi_next(&at);
				continue;
			}
			reset_flow_sensitive_info(gimple_assign_lhs(statement));
			gsi_move_to_bb_end(&at, loop_preheader_edge(loop)->src);
		}
	}
	free(blocks);
}

/* No condition covers two accesses of one stream. */
static bool hoisted_loads_are_covered(class loop *loop, const loop_memory *memory)
{
	for (const memory_access &load : memory->accesses) {
		if (flow_bb_inside_loop_p(loop, gimple_bb(load.statement)))
			continue;
		if (load.stream < 0)
			return false;
		for (const memory_access &store : memory->accesses)
			if (store.writes && store.stream == load.stream && store.start < load.end &&
			    load.start < store.end)
				return false;
	}
	return true;
}

static bool is_worth_testing(class loop *loop, const vec<tree> &conditions)
{
	HOST_WIDE_INT latch_runs = estimated_loop_iterations_int(loop);
	HOST_WIDE_INT trips = latch_runs < 0 ? ASSUMED_TRIPS : MIN(latch_runs, INT_MAX) + 1;

	return conditions.length() <= MAX_CONDITIONS &&
	       conditions.length() * INSNS_PER_CONDITION <=
		       trips * tree_num_loop_insns(loop, &eni_size_weights);
}

/* GCC takes restrict to hold for the whole function, so each run of the loop is fenced off. */
static void add_fence(class loop *loop)
{
	gimple_stmt_iterator end = gsi_last_bb(loop_preheader_edge(loop)->src);
	vec<tree, va_gc> *clobbers = NULL;

	vec_safe_push(clobbers,
		      build_tree_list(NULL_TREE, build_string(sizeof("memory"), "memory")));

	gasm *fence = gimple_build_asm_vec("", NULL, NULL, clobbers, NULL);

	gimple_asm_set_volatile(fence, true);
	gsi_insert_after(&end, fence, GSI_NEW_STMT);
}

static void mark_restrict(class loop *loop, const loop_memory *memory)
{
	/* The first clique is GCC's own, for restrict parameters. */
	cfun->last_clique = MAX(cfun->last_clique, 1) + 1;
	loop->owned_clique = cfun->last_clique;
	for (const memory_access &access : memory->accesses) {
		tree *base = access.place;

		if (access.stream < 0 || !flow_bb_inside_loop_p(loop, gimple_bb(access.statement)))
			continue;
		while (handled_component_p(*base))
			base = &TREE_OPERAND(*base, 0);
		if (DECL_P(*base)) {
			tree address = build_fold_addr_expr(*base);

			*base = build2(MEM_REF, TREE_TYPE(*base), address,
				       build_int_cst(TREE_TYPE(address), 0));
		}
		MR_DEPENDENCE_CLIQUE(*base) = loop->owned_clique;
		/* Streams that are only read were not tested against each other. */
		MR_DEPENDENCE_BASE(*base) =
			memory->streams[access.stream].written ? access.stream + 2 : 1;
		update_stmt(access.statement);
	}
}

static bool assume_disjoint(class loop *loop, class loop *fallback)
{
	auto_vec<tree> conditions;
	loop_memory memory;

	list_accesses(loop, &memory);
	hoist_invariants(loop, &memory);
	free_numbers_of_iterations_estimates(loop);
	scev_reset();
	if (!find_streams(loop, &memory) || !hoisted_loads_are_covered(loop, &memory) ||
	    memory.streams.length() < 2 || !require_disjoint(loop, &memory, &conditions) ||
	    !prune_conditions(&conditions) || !is_worth_testing(loop, conditions))
		return false;

	report_rewrite(memory.accesses[0].statement, "loop copied for disjoint pointers");
	fall_back_unless(loop, fallback, conditions);
	add_fence(loop);
	mark_restrict(loop, &memory);
	fallback->dont_vectorize = true;
	fallback->unroll = 1;
	return true;
}

/* Whether it can be done shows only after hoisting, so the copy to go back to is made first. */
static void try_disjoint(class loop *loop)
{
	class loop *fallback = make_fallback(loop);

	if (fallback && !assume_disjoint(loop, fallback))
		always_fall_back(fallback);
}

unsigned int version_disjoint_loops()
{
	return cfun->last_clique < USHRT_MAX / 2 ? guard_loops(is_candidate, try_disjoint) : 0;
}
