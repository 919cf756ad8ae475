// SPDX-License-Identifier: GPL-3.0-or-later

#include "lead_loop.h"

#define MAX_LED_INSNS 100
#define ASSUMED_LEAD_TRIPS 4

bool can_be_led(class loop *loop)
{
	if (loop->num_nodes != 2 || !empty_block_p(loop->latch) || !single_exit(loop) ||
	    loop->dont_vectorize || !optimize_loop_for_speed_p(loop) ||
	    (loop_preheader_edge(loop)->flags & EDGE_IRREDUCIBLE_LOOP) ||
	    tree_num_loop_insns(loop, &eni_size_weights) > MAX_LED_INSNS)
		return false;
	for (gimple_stmt_iterator at = gsi_start_nondebug_bb(loop->header); !gsi_end_p(at);
	     gsi_next_nondebug(&at)) {
		gimple *statement = gsi_stmt(at);

		if (!is_a<gcond *>(statement) &&
		    (!is_gimple_assign(statement) || gimple_has_side_effects(statement) ||
		     FLOAT_TYPE_P(TREE_TYPE(gimple_assign_rhs1(statement)))))
			return false;
	}

	tree latch_runs = number_of_latch_executions(loop);

	return !chrec_contains_undetermined(latch_runs) &&
	       !contains_abnormal_ssa_name_p(latch_runs) &&
	       element_precision(latch_runs) <= TYPE_PRECISION(sizetype);
}

static bool is_counter(class loop *loop, gphi *phi, affine_iv *counter)
{
	return !FLOAT_TYPE_P(TREE_TYPE(gimple_phi_result(phi))) &&
	       simple_iv(loop, loop, gimple_phi_result(phi), counter, false) &&
	       !contains_abnormal_ssa_name_p(counter->base);
}

void list_carried(class loop *loop, vec<gphi *> *phis)
{
	affine_iv counter;

	for (gphi_iterator at = gsi_start_nonvirtual_phis(loop->header); !gsi_end_p(at);
	     gsi_next_nonvirtual_phi(&at))
		if (!is_counter(loop, at.phi(), &counter))
			phis->safe_push(at.phi());
}

bool walks_an_array(class loop *loop, gimple *access, innermost_loop_behavior *address)
{
	if (!gimple_assign_single_p(access))
		return false;

	tree place = place_of(access), type = TREE_TYPE(place);

	return is_whole_integer(type) && ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(type)) &&
	       locate_access(access, place, loop, address) &&
	       !contains_abnormal_ssa_name_p(address->base_address) &&
	       !contains_abnormal_ssa_name_p(address->offset) &&
	       tree_int_cst_equal(address->step, TYPE_SIZE_UNIT(type));
}

bool start_lead_loop(lead_loop *lead, class loop *loop, unsigned int trips)
{
	HOST_WIDE_INT expected = estimated_loop_iterations_int(loop);

	if (expected < 0)
		expected = max_loop_iterations_int(loop);
	if (expected >= 0 && expected < 2 * trips)
		return false;
	lead->compute = lead->stores = {};
	lead->wrong = NULL_TREE;
	lead->trips = trips;
	/* Folding looks at where an operand comes from, and its PHI does not exist yet. */
	lead->done = make_ssa_name(sizetype, gimple_build_nop());
	return true;
}

tree lead_place(lead_loop *lead, gimple *access, tree type, unsigned int later)
{
	innermost_loop_behavior first;
	gimple_seq statements = NULL;

	walks_an_array(gimple_bb(access)->loop_father, access, &first);
	mark_addressable(place_of(access));

	tree offset = size_binop(MULT_EXPR, lead->done, fold_convert(sizetype, first.step));
	tree start = fold_build_pointer_plus(first.base_address, first.offset);
	tree address = force_gimple_operand(unshare_expr(fold_build_pointer_plus(start, offset)),
					    &statements, true, NULL_TREE);

	gimple_seq_add_seq_without_update(&lead->compute.statements, statements);
	return build2(MEM_REF, build_aligned_type(type, BITS_PER_UNIT), address,
		      build_int_cst(reference_alias_ptr_type(place_of(access)),
				    tree_to_shwi(first.init) + later * tree_to_shwi(first.step)));
}

static void append_statements(basic_block block, gimple_seq statements)
{
	gimple_stmt_iterator end = gsi_last_bb(block);

	gsi_insert_seq_after(&end, statements, GSI_CONTINUE_LINKING);
}

static tree counter_after(const affine_iv *counter, tree done)
{
	tree bits = unsigned_type_for(TREE_TYPE(counter->base));
	tree distance = fold_build2(MULT_EXPR, bits, fold_convert(bits, done),
				    fold_convert(bits, counter->step));

	if (POINTER_TYPE_P(TREE_TYPE(counter->base)))
		return fold_build_pointer_plus(counter->base, distance);
	return fold_build2(PLUS_EXPR, bits, fold_convert(bits, counter->base), distance);
}

typedef auto_vec<std::pair<gphi *, tree>> start_list;

/* Before the function changes, so that the counters are those that list_carried() left out. */
static void list_counter_starts(const lead_loop *lead, class loop *loop, start_list *starts)
{
	affine_iv counter;

	for (gphi_iterator at = gsi_start_nonvirtual_phis(loop->header); !gsi_end_p(at);
	     gsi_next_nonvirtual_phi(&at))
		if (is_counter(loop, at.phi(), &counter))
			starts->safe_push({ at.phi(), counter_after(&counter, lead->done) });
}

static void resume_original(const lead_loop *lead, class loop *loop, start_list *starts)
{
	edge entry = loop_preheader_edge(loop);
	emitter out = {};

	for (const carried_value &value : lead->carried) {
		tree last = value.current;

		if (VECTOR_TYPE_P(TREE_TYPE(last)))
			last = part_of(&out, last, TREE_TYPE(TREE_TYPE(last)), lead->trips - 1);
		starts->safe_push({ value.phi, last });
	}
	append_statements(entry->src, out.statements);
	for (auto start : *starts) {
		tree type = TREE_TYPE(gimple_phi_result(start.first));

		SET_PHI_ARG_DEF(start.first, entry->dest_idx,
				value_in(entry->src, fold_convert(type, start.second)));
	}
}

static tree first_value(const carried_value &value, basic_block before)
{
	edge entry = loop_preheader_edge(gimple_bb(value.phi)->loop_father);
	tree first = PHI_ARG_DEF_FROM_EDGE(value.phi, entry), type = TREE_TYPE(value.current);

	if (!VECTOR_TYPE_P(type))
		return first;
	first = value_in(before, fold_convert(TREE_TYPE(type), first));
	return value_in(before, build_vector_from_val(type, first));
}

void install_lead_loop(lead_loop *lead, class loop *loop)
{
	start_list starts;

	list_counter_starts(lead, loop, &starts);

	basic_block before = loop_preheader_edge(loop)->src;
	tree latch_runs =
		value_in(before, fold_convert(sizetype, number_of_latch_executions(loop)));
	basic_block head = split_edge(loop_preheader_edge(loop));
	basic_block body = split_edge(single_succ_edge(head));
	basic_block latch = split_edge(single_succ_edge(body));
	basic_block rest = split_edge(single_succ_edge(latch));
	tree done = value_in(head, size_binop(PLUS_EXPR, lead->done, size_int(lead->trips)));
	edge again = single_succ_edge(latch);
	class loop *added = alloc_loop();

	leave_if(head, GT_EXPR, done, latch_runs, rest,
		 profile_probability::guessed_always().apply_scale(1, ASSUMED_LEAD_TRIPS + 1));
	append_statements(body, lead->compute.statements);
	if (lead->wrong)
		leave_if(body, NE_EXPR, lead->wrong, build_zero_cst(TREE_TYPE(lead->wrong)), rest,
			 profile_probability::very_unlikely());
	append_statements(latch, lead->stores.statements);
	redirect_edge_succ(again, head);
	set_immediate_dominator(CDI_DOMINATORS, rest, head);
	/* A loop that is entered once may still be where the time goes. */
	body->count = latch->count = loop->header->count.apply_scale(1, lead->trips);
	head->count = body->count + before->count;
	added->header = head;
	added->latch = latch;
	add_loop(added, loop_outer(loop));

	add_phi(lead->done, single_succ_edge(before), size_zero_node, again, done);
	for (const carried_value &value : lead->carried)
		add_phi(value.current, single_succ_edge(before), first_value(value, before), again,
			value.next);
	resume_original(lead, loop, &starts);

	free_numbers_of_iterations_estimates(loop);
	loop->any_estimate = false;
	record_niter_bound(loop, lead->trips / 2, true, false);
	scev_reset();
	update_memory_state();
	rewrite_into_loop_closed_ssa(NULL, TODO_update_ssa);
}

void discard_lead_loop(lead_loop *lead)
{
	discard_statements(lead->compute.statements);
	release_ssa_name(lead->done);
	for (const carried_value &value : lead->carried)
		release_ssa_name(value.current);
}
