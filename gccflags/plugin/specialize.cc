// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Adds copies of a function for the commonest values of its arguments, such as a block
 * size or a filter's order. A guard at its entry picks one, or goes on to the general code.
 */

#include "plugin.h"

#define MAX_CASES 4
/* An argument with one value in this share of the calls has it in every copy. */
#define STEADY_SHARE 0.95
/* One more argument may have several values: each this common, and together that common. */
#define CASE_SHARE 0.08
#define CASES_SHARE 0.5
/* One call shows only what its input happened to be. */
#define MIN_CALLS 64
/* An argument is followed through this many operations. */
#define INFLUENCE_DEPTH 3

typedef const sbo_profile_value *common_value;

tree integer_argument(tree parameter)
{
	tree type = TREE_TYPE(parameter);
	tree value = is_gimple_reg(parameter) ? ssa_default_def(cfun, parameter) : NULL_TREE;

	return value && INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) <= 64 &&
			       !has_zero_uses(value) && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value) ?
		       value :
		       NULL_TREE;
}

static tree argument_at(unsigned int position)
{
	tree parameter = DECL_ARGUMENTS(current_function_decl);

	while (parameter && position--)
		parameter = DECL_CHAIN(parameter);
	return parameter ? integer_argument(parameter) : NULL_TREE;
}

static bool gains_from_a_constant(gimple *user)
{
	if (!is_gimple_assign(user))
		return is_a<gcond *>(user) || is_a<gswitch *>(user);

	tree_code code = gimple_assign_rhs_code(user);

	return code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR || code == LSHIFT_EXPR ||
	       code == RSHIFT_EXPR;
}

/*
 * A constant pays where it decides a branch or a loop, or scales or divides something.
 * Returns how often, in each call, the busiest such statement runs.
 */
static double influence_of(tree value, unsigned int depth)
{
	profile_count calls = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
	imm_use_iterator uses;
	use_operand_p use;
	double most = 0;

	FOR_EACH_IMM_USE_FAST(use, uses, value) {
		gimple *user = USE_STMT(use);

		if (gains_from_a_constant(user))
			most = fmax(most, gimple_bb(user)->count.to_sreal_scale(calls).to_double());
		else if (depth && (is_a<gphi *>(user) ||
				   (is_gimple_assign(user) && !gimple_assign_single_p(user))))
			most = fmax(most, influence_of(gimple_get_lhs(user), depth - 1));
	}
	return most;
}

static double influence_at(unsigned int position)
{
	tree argument = argument_at(position);

	return argument ? influence_of(argument, INFLUENCE_DEPTH) : 0;
}

static int commoner_first(const void *left, const void *right)
{
	common_value a = *(const common_value *)left, b = *(const common_value *)right;

	return a->count != b->count ? (a->count < b->count ? 1 : -1) : (a > b) - (a < b);
}

static void choose_values(const sbo_profile_function *profile, vec<common_value> *steady,
			  vec<common_value> *cases)
{
	double calls = (double)profile->counts.items[0], best = 0;
	auto_vec<common_value> common;

	sbo_for_each(value, &profile->values) {
		if (influence_at(value->argument) <= 0)
			continue;
		if ((double)value->count >= STEADY_SHARE * calls)
			steady->safe_push(value);
		else if ((double)value->count >= CASE_SHARE * calls)
			common.safe_push(value);
	}
	common.qsort(commoner_first);
	for (common_value first : common) {
		auto_vec<common_value> same;
		double covered = 0;

		for (common_value value : common)
			if (value->argument == first->argument && same.length() < MAX_CASES) {
				same.safe_push(value);
				covered += (double)value->count;
			}

		/* The width of a block matters more than its height. */
		double worth = covered * influence_at(first->argument);

		if (covered > CASES_SHARE * calls && worth > best) {
			best = worth;
			cases->truncate(0);
			cases->safe_splice(same);
		}
	}
}

static tree constant_of(common_value value)
{
	return build_int_cst_type(TREE_TYPE(argument_at(value->argument)),
				  (HOST_WIDE_INT)value->value);
}

static tree copy_for(cgraph_node *node, const vec<common_value> &steady, common_value extra,
		     unsigned int number)
{
	char *symbol = sbo_printf("%s.case.%u", symbol_of(node->decl), number);
	vec<ipa_replace_map *, va_gc> *constants = NULL;

	for (unsigned int i = 0; i < steady.length() + !!extra; i++) {
		common_value value = i < steady.length() ? steady[i] : extra;
		ipa_replace_map *constant = ggc_cleared_alloc<ipa_replace_map>();

		constant->parm_num = (int)value->argument;
		constant->new_tree = constant_of(value);
		vec_safe_push(constants, constant);
	}

	cgraph_node *copy = copy_function(node, symbol, NULL, constants);

	forbid_inlining(copy->decl);
	forget_purity(copy->decl);
	push_cfun(DECL_STRUCT_FUNCTION(copy->decl));
	finish_function_edit();
	pop_cfun();
	free(symbol);
	return copy->decl;
}

static void add_guards(const vec<common_value> &steady, const vec<common_value> &cases,
		       const vec<tree> &copies)
{
	free_dominance_info(CDI_DOMINATORS);

	basic_block general = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
	basic_block block = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
	profile_count calls = general->count;

	remove_edge(single_succ_edge(block));
	for (common_value value : steady)
		block = branch(block, NE_EXPR, argument_at(value->argument), constant_of(value),
			       general, 50);
	for (unsigned int i = 0; i < cases.length(); i++) {
		basic_block hit = new_block();

		block = branch(block, EQ_EXPR, argument_at(cases[i]->argument),
			       constant_of(cases[i]), hit, 600);
		append_return(hit, append_forwarding_call(hit, copies[i]));
	}
	if (cases.is_empty())
		append_return(block, append_forwarding_call(block, copies[0]));
	else
		link_blocks(block, general);
	/* The general code stays hot, for the inputs that training did not see. */
	general->count = calls;
	finish_function_edit();
}

void specialize(cgraph_node *node, const sbo_profile_function *profile)
{
	auto_vec<common_value> steady, cases;
	auto_vec<tree> copies;

	if (!profile || profile->counts.items[0] < MIN_CALLS || stdarg_p(TREE_TYPE(node->decl)) ||
	    DECL_STATIC_CHAIN(node->decl) ||
	    DECL_STRUCT_FUNCTION(node->decl)->has_forced_label_in_static)
		return;
	push_cfun(DECL_STRUCT_FUNCTION(node->decl));
	choose_values(profile, &steady, &cases);
	for (common_value value : cases)
		copies.safe_push(copy_for(node, steady, value, copies.length()));
	if (cases.is_empty() && !steady.is_empty())
		copies.safe_push(copy_for(node, steady, NULL, 0));
	if (!copies.is_empty())
		add_guards(steady, cases, copies);
	pop_cfun();
}
