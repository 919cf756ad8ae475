// SPDX-License-Identifier: GPL-3.0-or-later
/* Finds the loops that suit a scan, and puts a vector loop in front of each. */

#include "scan.h"

#define MAX_SCAN_INSNS 100
/* What the scalar loop spends waiting in each iteration, at least. */
#define RECURRENCE_COST 40

tree next_value(gphi *phi)
{
	return PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(gimple_bb(phi)->loop_father));
}

bool is_counter(class loop *loop, gphi *phi, affine_iv *counter)
{
	return simple_iv(loop, loop, gimple_phi_result(phi), counter, false) &&
	       !contains_abnormal_ssa_name_p(counter->base);
}

static bool add_link(recurrence *found, gimple *link, tree x)
{
	tree_code code = gimple_assign_rhs_code(link);

	found->chain.safe_push(link);
	if (!is_whole_integer(TREE_TYPE(gimple_assign_lhs(link))) ||
	    element_precision(gimple_assign_lhs(link)) != element_precision(x))
		return false;
	if (code != MIN_EXPR && code != MAX_EXPR)
		return code == SSA_NAME || code == NOP_EXPR || code == PLUS_EXPR ||
		       (code == MINUS_EXPR && gimple_assign_rhs1(link) == x);
	if (!found->limit)
		found->limit = link;
	return gimple_assign_rhs_code(found->limit) == code;
}

static bool find_chain(recurrence *found, gphi *phi)
{
	tree x = gimple_phi_result(phi);
	auto_vec<tree> path;
	hash_map<tree, tree> parents;

	parents.put(x, NULL_TREE);
	for (gimple_stmt_iterator at = gsi_start_bb(gimple_bb(phi)); !gsi_end_p(at);
	     gsi_next(&at)) {
		gimple *statement = gsi_stmt(at);

		for (unsigned int i = 1; is_gimple_assign(statement) && !gimple_vuse(statement) &&
					 i < gimple_num_ops(statement);
		     i++)
			if (parents.get(gimple_op(statement, i)))
				parents.put(gimple_assign_lhs(statement), gimple_op(statement, i));
	}
	for (tree value = next_value(phi); value != x && parents.get(value);
	     value = *parents.get(value))
		path.safe_push(value);
	found->carried = phi;
	found->limit = NULL;
	found->chain.truncate(0);
	for (; !path.is_empty(); x = path.pop())
		if (!add_link(found, SSA_NAME_DEF_STMT(path.last()), x))
			return false;
	return !found->chain.is_empty();
}

/* All of a vector's loads come before its stores. */
static bool can_pass(const recurrence *found, data_reference_p store, data_reference_p other)
{
	if (!move_together(&DR_INNERMOST(store), &DR_INNERMOST(other)))
		return !dr_may_alias_p(store, other, found->loop);
	if (tree_int_cst_equal(DR_INIT(store), DR_INIT(other)))
		return DR_IS_WRITE(other) ||
		       gimple_uid(DR_STMT(other)) < gimple_uid(DR_STMT(store));
	return DR_IS_READ(other) &&
	       wi::to_offset(DR_INIT(other)) >=
		       wi::to_offset(DR_INIT(store)) + wi::to_offset(DR_STEP(store));
}

static bool add_array_access(recurrence *found, gimple *statement)
{
	bool is_read = !gimple_vdef(statement);
	innermost_loop_behavior address;

	if (!gimple_assign_single_p(statement))
		return false;

	tree place = is_read ? gimple_assign_rhs1(statement) : gimple_assign_lhs(statement);

	if (!is_whole_integer(TREE_TYPE(place)) ||
	    !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(place))) ||
	    !locate_access(statement, place, found->loop, &address) ||
	    !tree_int_cst_equal(address.step, TYPE_SIZE_UNIT(TREE_TYPE(place))))
		return false;
	gimple_set_uid(statement, found->accesses.length());
	found->accesses.safe_push(create_data_ref(loop_preheader_edge(found->loop), found->loop,
						  place, statement, is_read, false));
	return true;
}

static bool find_accesses(recurrence *found)
{
	bool stores = false;

	for (gimple_stmt_iterator at = gsi_start_nondebug_bb(found->loop->header); !gsi_end_p(at);
	     gsi_next_nondebug(&at)) {
		gimple *statement = gsi_stmt(at);

		if (!is_a<gcond *>(statement) &&
		    (!is_gimple_assign(statement) || gimple_has_side_effects(statement) ||
		     FLOAT_TYPE_P(TREE_TYPE(gimple_assign_rhs1(statement))) ||
		     (gimple_vuse(statement) && !add_array_access(found, statement))))
			return false;
	}
	for (data_reference_p store : found->accesses) {
		stores |= DR_IS_WRITE(store);
		for (data_reference_p other : found->accesses)
			if (DR_IS_WRITE(store) && other != store && !can_pass(found, store, other))
				return false;
	}
	return stores;
}

static bool find_recurrence(recurrence *found)
{
	class loop *loop = found->loop;
	affine_iv counter;

	if (loop->num_nodes != 2 || !empty_block_p(loop->latch) || !single_exit(loop) ||
	    loop->dont_vectorize || !optimize_loop_for_speed_p(loop) ||
	    (loop_preheader_edge(loop)->flags & EDGE_IRREDUCIBLE_LOOP) ||
	    tree_num_loop_insns(loop, &eni_size_weights) > MAX_SCAN_INSNS)
		return false;

	tree latch_runs = number_of_latch_executions(loop);

	if (chrec_contains_undetermined(latch_runs) || contains_abnormal_ssa_name_p(latch_runs) ||
	    element_precision(latch_runs) > TYPE_PRECISION(sizetype))
		return false;
	for (gphi_iterator at = gsi_start_nonvirtual_phis(loop->header); !gsi_end_p(at);
	     gsi_next_nonvirtual_phi(&at))
		if (!is_counter(loop, at.phi(), &counter) && find_chain(found, at.phi()))
			return find_accesses(found);
	return false;
}

static void append_statements(basic_block block, gimple_seq statements)
{
	gimple_stmt_iterator end = gsi_last_bb(block);

	gsi_insert_seq_after(&end, statements, GSI_CONTINUE_LINKING);
}

static void add_phi(tree result, edge entry, tree first, edge again, tree next)
{
	gphi *phi = create_phi_node(result, entry->dest);

	add_phi_arg(phi, first, entry, UNKNOWN_LOCATION);
	add_phi_arg(phi, next, again, UNKNOWN_LOCATION);
}

/* Starts the scalar loop where the vector loop stopped. */
static void resume_scalars(class loop *loop, const scan_code *code)
{
	edge entry = loop_preheader_edge(loop);
	auto_vec<std::pair<gphi *, tree>> starts;
	affine_iv counter;

	for (gphi_iterator at = gsi_start_nonvirtual_phis(loop->header); !gsi_end_p(at);
	     gsi_next_nonvirtual_phi(&at)) {
		if (!is_counter(loop, at.phi(), &counter))
			continue;

		tree type = TREE_TYPE(counter.base), bits = unsigned_type_for(type);
		tree distance = fold_build2(MULT_EXPR, bits, fold_convert(bits, code->done),
					    fold_convert(bits, counter.step));

		starts.safe_push(
			{ at.phi(),
			  POINTER_TYPE_P(type) ?
				  fold_build_pointer_plus(counter.base, distance) :
				  fold_build2(PLUS_EXPR, bits, fold_convert(bits, counter.base),
					      distance) });
	}
	for (auto delayed : code->delayed) {
		emitter out = {};
		tree element = TREE_TYPE(TREE_TYPE(delayed.second));

		starts.safe_push(
			{ delayed.first, part_of(&out, delayed.second, element, code->lanes - 1) });
		append_statements(entry->src, out.statements);
	}
	for (auto start : starts) {
		tree type = TREE_TYPE(gimple_phi_result(start.first));

		SET_PHI_ARG_DEF(start.first, entry->dest_idx,
				value_in(entry->src, fold_convert(type, start.second)));
	}
}

/* The scalar loop always runs at least once, so it alone gives the values that outlive both. */
static void install_scan(class loop *loop, scan_code *code)
{
	basic_block before = loop_preheader_edge(loop)->src;
	tree latch_runs =
		value_in(before, fold_convert(sizetype, number_of_latch_executions(loop)));
	basic_block head = split_edge(loop_preheader_edge(loop));
	basic_block body = split_edge(single_succ_edge(head));
	basic_block latch = split_edge(single_succ_edge(body));
	basic_block rest = split_edge(single_succ_edge(latch));
	profile_probability leaves = profile_probability::guessed_always().apply_scale(1, 4);
	tree done = value_in(head, size_binop(PLUS_EXPR, code->done, size_int(code->lanes)));
	edge again = single_succ_edge(latch);
	class loop *vector_loop = alloc_loop();

	leave_if(head, GT_EXPR, done, latch_runs, rest, leaves);
	append_statements(body, code->compute.statements);
	leave_if(body, NE_EXPR, code->wrong, build_zero_cst(TREE_TYPE(code->wrong)), rest,
		 profile_probability::very_unlikely());
	append_statements(latch, code->stores.statements);
	redirect_edge_succ(again, head);
	set_immediate_dominator(CDI_DOMINATORS, rest, head);
	head->count = before->count.apply_scale(4, 1);
	body->count = latch->count = before->count.apply_scale(3, 1);
	vector_loop->header = head;
	vector_loop->latch = latch;
	add_loop(vector_loop, loop_outer(loop));

	add_phi(code->done, single_succ_edge(before), size_zero_node, again, done);
	for (auto delayed : code->delayed) {
		tree type = TREE_TYPE(delayed.second);
		tree first = PHI_ARG_DEF_FROM_EDGE(delayed.first, loop_preheader_edge(loop));

		first = value_in(before, fold_convert(TREE_TYPE(type), first));
		add_phi(delayed.second, single_succ_edge(before),
			value_in(before, build_vector_from_val(type, first)), again,
			*code->vectors.get(next_value(delayed.first)));
	}
	resume_scalars(loop, code);
}

static bool try_scan(const recurrence *found, unsigned int lanes)
{
	class loop *loop = found->loop;
	HOST_WIDE_INT expected = estimated_loop_iterations_int(loop);
	bool possible = true;
	affine_iv counter;
	scan_code code;

	if (expected >= 0 && expected < 2 * lanes)
		return false;
	code.compute = code.stores = {};
	code.lanes = lanes;
	code.done = make_ssa_name(sizetype);
	for (gphi_iterator at = gsi_start_nonvirtual_phis(loop->header); !gsi_end_p(at);
	     gsi_next_nonvirtual_phi(&at)) {
		tree type = lanes_type(lanes, gimple_phi_result(at.phi()));

		if (is_counter(loop, at.phi(), &counter))
			continue;
		if (type)
			code.delayed.safe_push({ at.phi(), make_ssa_name(type) });
		else
			possible = false;
	}
	/* Folding looks at where an operand comes from, and their PHIs do not exist yet. */
	SSA_NAME_DEF_STMT(code.done) = gimple_build_nop();
	if (possible && emit_scan(found, &code) &&
	    code.compute.cost < (int)lanes * RECURRENCE_COST) {
		report_rewrite(found->chain[0], "recurrence vectorised");
		install_scan(loop, &code);
		return true;
	}
	discard_statements(code.compute.statements);
	release_ssa_name(code.done);
	for (auto delayed : code.delayed)
		release_ssa_name(delayed.second);
	return false;
}

unsigned int scan_loops()
{
	for (class loop *loop : loops_list(cfun, LI_ONLY_INNERMOST)) {
		unsigned int lanes = MAX_LANES;
		recurrence found;

		found.loop = loop;
		if (!find_recurrence(&found))
			lanes = 0;
		while (lanes >= MIN_LANES && !try_scan(&found, lanes))
			lanes /= 2;
		for (data_reference_p access : found.accesses)
			free_data_ref(access);
		if (lanes < MIN_LANES)
			continue;
		free_numbers_of_iterations_estimates(loop);
		loop->any_estimate = false;
		record_niter_bound(loop, lanes / 2, true, false);
		scev_reset();
		update_memory_state();
		rewrite_into_loop_closed_ssa(NULL, TODO_update_ssa);
	}
	return 0;
}
