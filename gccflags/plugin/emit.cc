// SPDX-License-Identifier: GPL-3.0-or-later
/* Adds blocks and statements to the current function, which is in SSA form. */

#include "plugin.h"

void append(basic_block block, gimple *statement)
{
	gimple_stmt_iterator end = gsi_last_bb(block);

	gimple_set_location(statement, DECL_SOURCE_LOCATION(current_function_decl));
	gimple_set_block(statement, DECL_INITIAL(current_function_decl));
	suppress_warning(statement);
	gsi_insert_after(&end, statement, GSI_NEW_STMT);
}

tree append_value(basic_block block, tree expression)
{
	tree value = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(expression)));

	append(block, gimple_build_assign(value, expression));
	return value;
}

tree append_operation(basic_block block, tree_code code, tree left, tree right)
{
	return append_value(block, build2(code, TREE_TYPE(left), left, right));
}

tree memory_at(tree type, tree address, size_t offset)
{
	tree memory = build2(MEM_REF, type, address,
			     build_int_cst(build_pointer_type(type), (HOST_WIDE_INT)offset));

	TREE_THIS_NOTRAP(memory) = 1;
	TREE_THIS_VOLATILE(memory) = TREE_SIDE_EFFECTS(memory) = TYPE_VOLATILE(type);
	return memory;
}

basic_block new_block()
{
	basic_block block = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb);

	block->count = profile_count::zero();
	add_bb_to_loop(block, current_loops->tree_root);
	return block;
}

static void add_edge(basic_block from, basic_block to, int flags, profile_probability probability)
{
	edge added = make_edge(from, to, flags);

	added->probability = probability;
	to->count += added->count();
}

void link_blocks(basic_block from, basic_block to)
{
	add_edge(from, to, EDGE_FALLTHRU, profile_probability::always());
}

basic_block branch(basic_block block, tree_code code, tree left, tree right, basic_block taken,
		   int permille_taken)
{
	profile_probability probability =
		profile_probability::guessed_always().apply_scale(permille_taken, 1000);
	basic_block otherwise = new_block();

	append(block, gimple_build_cond(code, left, right, NULL_TREE, NULL_TREE));
	add_edge(block, taken, EDGE_TRUE_VALUE, probability);
	add_edge(block, otherwise, EDGE_FALSE_VALUE, probability.invert());
	return otherwise;
}

tree value_in(basic_block block, tree expression)
{
	gimple_stmt_iterator end = gsi_last_bb(block);

	return force_gimple_operand_gsi(&end, unshare_expr(expression), true, NULL_TREE, false,
					GSI_CONTINUE_LINKING);
}

void leave_if(basic_block block, tree_code code, tree left, tree right, basic_block taken,
	      profile_probability probability)
{
	append(block, gimple_build_cond(code, left, right, NULL_TREE, NULL_TREE));
	single_succ_edge(block)->flags = EDGE_FALSE_VALUE;
	single_succ_edge(block)->probability = probability.invert();
	make_edge(block, taken, EDGE_TRUE_VALUE)->probability = probability;
}

void add_phi(tree result, edge entry, tree first, edge again, tree next)
{
	gphi *phi = create_phi_node(result, entry->dest);

	add_phi_arg(phi, first, entry, UNKNOWN_LOCATION);
	add_phi_arg(phi, next, again, UNKNOWN_LOCATION);
}

static tree forwarded_argument(basic_block block, tree parameter)
{
	tree passed_as = DECL_ARG_TYPE(parameter);

	if (!is_gimple_reg_type(TREE_TYPE(parameter)))
		return parameter;

	tree value = is_gimple_reg(parameter) ? get_or_create_ssa_default_def(cfun, parameter) :
						append_value(block, parameter);

	/* Callers widen a small integer, and the float of an old-style definition. */
	if (useless_type_conversion_p(passed_as, TREE_TYPE(value)))
		return value;
	return append_value(block, build1(NOP_EXPR, passed_as, value));
}

tree append_forwarding_call(basic_block block, tree callee)
{
	tree result = DECL_RESULT(current_function_decl);
	tree type = TREE_TYPE(TREE_TYPE(current_function_decl));
	auto_vec<tree> arguments;

	for (tree parameter = DECL_ARGUMENTS(current_function_decl); parameter;
	     parameter = DECL_CHAIN(parameter))
		arguments.safe_push(forwarded_argument(block, parameter));

	gcall *call = gimple_build_call_vec(callee, arguments);

	if (VOID_TYPE_P(type)) {
		result = NULL_TREE;
	} else if (DECL_BY_REFERENCE(result)) {
		result = get_or_create_ssa_default_def(cfun, result);
		gimple_call_set_lhs(call, build_simple_mem_ref(result));
		gimple_call_set_return_slot_opt(call, true);
	} else {
		if (is_gimple_reg_type(type))
			result = make_ssa_name(TYPE_MAIN_VARIANT(type));
		else if (aggregate_value_p(result, current_function_decl))
			gimple_call_set_return_slot_opt(call, true);
		else
			result = create_tmp_var(type);
		gimple_call_set_lhs(call, result);
	}
	append(block, call);
	return result;
}

void append_return(basic_block block, tree result)
{
	append(block, gimple_build_return(result));
	make_single_succ_edge(block, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
}

void update_memory_state()
{
	mark_virtual_operands_for_renaming(cfun);
	update_ssa(TODO_update_ssa_only_virtuals);
}

/* Brings all that GCC keeps about the function up to date with its statements. */
void finish_function_edit()
{
	free_dominance_info(CDI_DOMINATORS);
	if (loops_state_satisfies_p(LOOPS_NEED_FIXUP)) {
		calculate_dominance_info(CDI_DOMINATORS);
		fix_loop_structure(NULL);
	}
	update_memory_state();
	free_dominance_info(CDI_DOMINATORS);
	update_max_bb_count();
	cgraph_edge::rebuild_edges();
}
