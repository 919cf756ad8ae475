// SPDX-License-Identifier: GPL-3.0-or-later
/* Tries each number of lanes on each block, and keeps the vector code that saves the most. */

#include "pack.h"

#define MIN_BLOCK_STATEMENTS 16
#define MAX_BLOCK_STATEMENTS 8192
#define NO_USER UINT_MAX
#define MAX_UNROLLED_TRIPS 16
#define MAX_UNROLLED_INSNS 2000

/* Returns the position of the first user that stays scalar, or NO_USER. */
static unsigned int first_scalar_user(const pack_graph *graph, tree value)
{
	unsigned int first = NO_USER;
	imm_use_iterator uses;
	use_operand_p use;

	FOR_EACH_IMM_USE_FAST(use, uses, value) {
		gimple *user = USE_STMT(use);

		if (is_gimple_debug(user))
			continue;
		if (gimple_bb(user) != graph->block || is_a<gphi *>(user))
			first = MIN(first, graph->nodes.length());
		else if (!graph->nodes[gimple_uid(user)].replaced)
			first = MIN(first, gimple_uid(user));
	}
	return first;
}

/* Its other users can take it from its vector, unless it is as cheap to load again. */
static bool can_do_without(pack_graph *graph, const scalar_node *node, vector_code *code)
{
	tree value = is_gimple_assign(node->statement) ? gimple_assign_lhs(node->statement) : NULL;

	if (node->needed || !value || TREE_CODE(value) != SSA_NAME)
		return false;

	unsigned int first_user = first_scalar_user(graph, value);

	if (first_user == NO_USER)
		return true;
	if (!node->pack || node->origin || gimple_assign_cast_p(node->statement) ||
	    first_user < graph->packs[node->pack - 1].position)
		return false;
	emit_extraction(graph, node, code);
	return true;
}

/* Scalar conversions are mostly free. */
static int replace_scalars(pack_graph *graph, vector_code *code)
{
	int saved = 0;

	for (unsigned int i = graph->nodes.length(); i--;) {
		scalar_node *node = &graph->nodes[i];
		bool counts = node->pack || node->replaced;

		node->replaced = node->replaced || can_do_without(graph, node, code);
		if (counts && node->replaced && !gimple_assign_cast_p(node->statement))
			saved += SCALAR_COST;
	}
	return saved;
}

static void use_extraction(const pack_graph *graph, tree scalar, tree extracted)
{
	imm_use_iterator users;
	use_operand_p use;
	gimple *user;

	FOR_EACH_IMM_USE_STMT(user, users, scalar) {
		if (is_gimple_debug(user) ||
		    (gimple_bb(user) == graph->block && !is_a<gphi *>(user) &&
		     graph->nodes[gimple_uid(user)].replaced))
			continue;
		FOR_EACH_IMM_USE_ON_STMT(use, users)
			SET_USE(use, extracted);
		update_stmt(user);
	}
}

/* GCC's next pass over dead code removes the other scalars. */
static void install_vectors(const pack_graph *graph, const vector_code *code)
{
	report_rewrite(graph->seeds[0]->last, "statements packed into vectors");
	for (auto extraction : code->extractions)
		use_extraction(graph, extraction.first, extraction.second);
	for (auto made : code->pieces) {
		gimple_stmt_iterator at = gsi_for_stmt(graph->nodes[made.second].statement);

		gimple_seq_set_location(made.first, gimple_location(gsi_stmt(at)));
		gsi_insert_seq_before(&at, made.first, GSI_SAME_STMT);
	}
	for (auto sum : code->sums) {
		gimple_stmt_iterator at = gsi_for_stmt(sum.first);

		gimple_assign_set_rhs_with_ops(&at, NOP_EXPR, sum.second);
		update_stmt(gsi_stmt(at));
	}
	for (const seed *start : graph->seeds)
		for (gimple *store : start->stores) {
			gimple_stmt_iterator at = gsi_for_stmt(store);

			unlink_stmt_vdef(store);
			gsi_remove(&at, true);
			release_defs(store);
		}
}

static void dump_graph(const pack_graph *graph)
{
	fprintf(dump_file, "\n%u seeds\n", graph->seeds.length());
	for (const pack &group : graph->packs) {
		fprintf(dump_file, "pack ready before statement %u:\n", group.position);
		for (unsigned int i = 0; i < group.size; i++)
			print_gimple_stmt(dump_file, SSA_NAME_DEF_STMT(group.members.lane[i]), 2);
	}
}

struct packing {
	unsigned int lanes;
	bool in_source_order;
};

/* Returns what packing saves. */
static int try_packing(basic_block block, packing way, bool install)
{
	pack_graph graph;
	vector_code code;

	graph.block = block;
	graph.lanes = way.lanes;
	graph.in_source_order = way.in_source_order;
	code.crosses_lanes = false;
	code.cost = 0;
	build_pack_graph(&graph);

	bool possible = emit_vectors(&graph, &code);
	int saved = replace_scalars(&graph, &code);

	if (dump_file && (dump_flags & TDF_DETAILS))
		dump_graph(&graph);
	if (install)
		install_vectors(&graph, &code);
	else
		for (auto made : code.pieces)
			discard_statements(made.first);
	return possible && code.crosses_lanes ? saved - code.cost : 0;
}

static bool pack_block(basic_block block)
{
	unsigned int size = 0;
	packing best = {};
	int most = 0;

	for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
	     gsi_next_nondebug(&at))
		size++;
	if (size < MIN_BLOCK_STATEMENTS || size > MAX_BLOCK_STATEMENTS ||
	    !optimize_bb_for_speed_p(block))
		return false;
	for (unsigned int lanes = MIN_LANES; lanes <= MAX_LANES; lanes *= 2) {
		for (packing way : { packing{ lanes, false }, packing{ lanes, true } }) {
			int saved = try_packing(block, way, false);

			if (dump_file)
				fprintf(dump_file, "block %d in %u lanes saves %d\n", block->index,
					lanes, saved);
			if (saved > most) {
				most = saved;
				best = way;
			}
		}
	}
	if (most)
		try_packing(block, best, true);
	return most;
}

unsigned int pack_blocks()
{
	bool changed = false;
	basic_block block;

	FOR_EACH_BB_FN(block, cfun)
		changed |= pack_block(block);
	if (changed)
		update_memory_state();
	return 0;
}

/* Returns the size of the nest once it is unrolled, or more than the limit if it cannot be. */
static HOST_WIDE_INT mark_for_unrolling(class loop *loop)
{
	HOST_WIDE_INT size = tree_num_loop_insns(loop, &eni_size_weights);
	tree latch_runs = number_of_latch_executions(loop);

	for (class loop *inner = loop->inner; inner; inner = inner->next)
		size += mark_for_unrolling(inner);
	if (loop->unroll || !tree_fits_uhwi_p(latch_runs) ||
	    tree_to_uhwi(latch_runs) > MAX_UNROLLED_TRIPS || !optimize_loop_for_speed_p(loop))
		return MAX_UNROLLED_INSNS + 1;
	size *= tree_to_shwi(latch_runs) + 1;
	if (size <= MAX_UNROLLED_INSNS) {
		loop->unroll = MAX_UNROLLED_TRIPS + 1;
		cfun->has_unroll = true;
	}
	return size;
}

/*
 * A transform's passes are short loops that meet in a local array. Once they are unrolled,
 * the array dissolves and the whole transform is one block.
 */
unsigned int unroll_for_packing()
{
	bool has_array = false;
	unsigned int i;
	tree variable;

	FOR_EACH_LOCAL_DECL(cfun, i, variable)
		has_array |=
			TREE_CODE(TREE_TYPE(variable)) == ARRAY_TYPE && !is_global_var(variable);
	if (!has_array || !has_loop(cfun))
		return 0;
	loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
	scev_initialize();
	for (class loop *loop = current_loops->tree_root->inner; loop; loop = loop->next)
		mark_for_unrolling(loop);
	scev_finalize();
	loop_optimizer_finalize();
	return 0;
}
