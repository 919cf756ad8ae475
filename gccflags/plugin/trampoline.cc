// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Replaces a root's body with the trampoline that <sbo/record.h> describes. The function
 * keeps its symbol, its linkage and its address. It reaches the versions by direct calls,
 * which cost less than an indirect one and need no writable code pointers.
 */

#include "plugin.h"

#define PERMILLE_SLOW 1
#define PERMILLE_EXPECTED 800

/* Returns the function's one remaining block, which is open at its end. */
static basic_block empty_body()
{
	free_dominance_info(CDI_DOMINATORS);

	basic_block start = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));

	remove_edge(single_succ_edge(start));
	delete_unreachable_blocks();
	loops_state_set(LOOPS_NEED_FIXUP);
	init_eh_for_function();
	clear_special_calls();
	cfun->has_simduid_loops = cfun->has_force_vectorize_loops = false;
	EXIT_BLOCK_PTR_FOR_FN(cfun)->count = start->count;
	/* An argument whose address was taken would forbid tail calls. */
	for (tree parameter = DECL_ARGUMENTS(current_function_decl); parameter;
	     parameter = DECL_CHAIN(parameter))
		TREE_ADDRESSABLE(parameter) = DECL_NOT_GIMPLE_REG_P(parameter) = 0;
	return start;
}

/* libsbo and signal handlers change these fields behind the compiler's back. */
static tree field(tree type, tree address, size_t offset)
{
	return memory_at(build_qualified_type(type, TYPE_QUAL_VOLATILE), address, offset);
}

struct dispatch {
	const root *function;
	tree cell;
	tree index;
	/* Given to sbo_leave() after the call, if not NULL_TREE. */
	tree token;
};

static void call_version(const dispatch *how, basic_block block, unsigned int index)
{
	tree result = append_forwarding_call(block, how->function->versions[index].code->decl);

	if (how->token)
		append(block, gimple_build_call(leave_function(), 2,
						build_fold_addr_expr(how->cell), how->token));
	append_return(block, result);
}

static tree index_constant(const dispatch *how, unsigned int index)
{
	return build_int_cst(TREE_TYPE(how->index), index);
}

static void search(const dispatch *how, basic_block block, const unsigned int *indexes,
		   unsigned int count)
{
	unsigned int half = count / 2;

	if (!count) {
		call_version(how, block, 0);
		return;
	}
	if (count == 1) {
		call_version(how, block, indexes[0]);
		return;
	}

	basic_block upper = new_block();

	block = branch(block, GE_EXPR, how->index, index_constant(how, indexes[half]), upper, 500);
	search(how, block, indexes, half);
	search(how, upper, indexes + half, count - half);
}

/* The version that the newest CPUs start with is tried first. A bad index runs base. */
static void call_chosen(const dispatch *how, basic_block block)
{
	unsigned int count = how->function->nr_versions;
	unsigned int expected = start_version(how->function, SBO_NR_ISA_LEVELS - 1) ?: count - 1;
	unsigned int others[SBO_MAX_VERSIONS], nr_others = 0;

	for (unsigned int i = 1; i < count; i++)
		if (i != expected)
			others[nr_others++] = i;
	if (expected) {
		basic_block hit = new_block();

		block = branch(block, EQ_EXPR, how->index, index_constant(how, expected), hit,
			       PERMILLE_EXPECTED);
		call_version(how, hit, expected);
	}
	if (nr_others) {
		tree from_first =
			append_operation(block, MINUS_EXPR, how->index, index_constant(how, 1));
		basic_block base = new_block();

		block = branch(block, GE_EXPR, from_first, index_constant(how, count - 1), base,
			       500);
		call_version(how, base, 0);
	}
	search(how, block, others, nr_others);
}

/* An untimed call stays a tail call, so that a chain of them needs no stack. */
static void build_slow_path(const root *function, tree cell, basic_block block)
{
	basic_block untimed = new_block(), timed = new_block();
	tree enter = append_value(block, build_fold_addr_expr(enter_function()));
	tree token = make_ssa_name(uint64_type_node), chosen = make_ssa_name(uint64_type_node);
	tree mask = build_int_cst(uint64_type_node, SBO_TOKEN_VERSION_MASK);
	gcall *call = gimple_build_call(enter_function(), 1, build_fold_addr_expr(cell));
	basic_block linked =
		branch(block, EQ_EXPR, enter, build_zero_cst(TREE_TYPE(enter)), untimed, 100);

	gimple_call_set_lhs(call, token);
	append(linked, call);

	basic_block small = branch(linked, GT_EXPR, token, mask, timed, 500);

	link_blocks(small, untimed);

	gphi *phi = create_phi_node(chosen, untimed);

	add_phi_arg(phi, build_zero_cst(uint64_type_node), find_edge(block, untimed),
		    UNKNOWN_LOCATION);
	add_phi_arg(phi, token, single_succ_edge(small), UNKNOWN_LOCATION);

	dispatch plain = { function, cell, chosen, NULL_TREE };
	dispatch measured = { function, cell, append_operation(timed, BIT_AND_EXPR, token, mask),
			      token };

	call_chosen(&plain, untimed);
	call_chosen(&measured, timed);
}

/* A function of its own, so that the fast path saves no registers. */
static tree make_slow_function(const root *function, tree cell)
{
	char *symbol = concat(symbol_of(current_function_decl), SBO_SYMBOL_SLOW, NULL);

	build_slow_path(function, cell, empty_body());
	finish_function_edit();

	cgraph_node *slow = copy_function(function->node, symbol, NULL);

	forbid_inlining(slow->decl);
	forget_purity(slow->decl);
	add_attribute(slow->decl, "cold");
	slow->frequency = NODE_FREQUENCY_UNLIKELY_EXECUTED;
	free(symbol);
	return slow->decl;
}

static tree poll_slot(tree cell, basic_block *block, basic_block slow)
{
	tree state = build_fold_addr_expr(thread_state());
	tree slots = append_value(*block, field(ptr_type_node, state, offsetof(sbo_tls, slots)));

	*block = branch(*block, EQ_EXPR, slots, null_pointer_node, slow, PERMILLE_SLOW);

	tree poll = append_value(*block, field(ptr_type_node, state, offsetof(sbo_tls, poll)));
	tree news = append_value(*block, field(uint32_type_node, poll, 0));
	tree seen = append_value(*block, field(uint32_type_node, state, offsetof(sbo_tls, seen)));

	*block = branch(*block, NE_EXPR, news, seen, slow, PERMILLE_SLOW);

	tree offset = append_value(*block, field(uint32_type_node, build_fold_addr_expr(cell),
						 offsetof(sbo_cell, slot_offset)));
	tree slot = append_operation(*block, POINTER_PLUS_EXPR, slots,
				     append_value(*block, build1(NOP_EXPR, sizetype, offset)));
	tree countdown = field(integer_type_node, slot, offsetof(sbo_slot, countdown));
	tree left = append_operation(*block, PLUS_EXPR, append_value(*block, countdown),
				     integer_minus_one_node);

	append(*block, gimple_build_assign(unshare_expr(countdown), left));
	*block = branch(*block, LT_EXPR, left, integer_zero_node, slow, PERMILLE_SLOW);
	return append_value(*block, field(uint32_type_node, slot, offsetof(sbo_slot, version)));
}

void make_trampoline(const root *function, tree cell)
{
	tree decl = function->node->decl;
	dispatch fast = { function, cell, NULL_TREE, NULL_TREE };
	basic_block block;

	forbid_inlining(decl);
	add_attribute(decl, "no_icf");
	/* The sanitizers do not see libsbo's side of the accesses, and would call them races. */
	add_attribute(decl, "no_sanitize", build_all_ones_cst(unsigned_type_node));
	push_cfun(DECL_STRUCT_FUNCTION(decl));
	if (function->wanted->fixed) {
		/* Unused here, but it is what brings in the library. */
		thread_state();
		block = empty_body();
		fast.index = append_value(block, field(uint32_type_node, build_fold_addr_expr(cell),
						       offsetof(sbo_cell, version)));
	} else {
		tree slow_function = make_slow_function(function, cell);

		block = empty_body();

		basic_block slow = new_block();

		fast.index = poll_slot(cell, &block, slow);
		append_return(slow, append_forwarding_call(slow, slow_function));
	}
	call_chosen(&fast, block);
	finish_function_edit();
	pop_cfun();
}
