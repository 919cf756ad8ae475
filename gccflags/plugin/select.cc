// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * The select rewrite: runs both arms of a short branch, and selects the results. GCC does
 * this only for statements that cannot trap. Here the arm that should not have run gets
 * harmless operands instead: zero for floating point, so that it raises no exception.
 *
 * The divert rewrite does the same with loads and stores too. Out of turn they go to a
 * scratch variable, so that they neither fault nor race.
 */

#include "plugin.h"

#define MAX_ARM_STATEMENTS 24
#define MAX_SELECTS 6
#define MAX_NESTING 6
/* A branch that goes one way less often than once in this many is cheap to predict. */
#define PREDICTABLE_ODDS 10

/**
 * struct diamond - a branch whose two sides meet again at once; the true side comes first
 * @test: the branch
 * @arms: each side's block, or NULL where it has none
 * @joins: the edges by which they meet
 */
struct diamond {
	gcond *test;
	basic_block arms[2];
	edge joins[2];
};

struct arm_survey {
	unsigned int statements;
	unsigned int selects;
	bool has_memory;
	bool has_new_memory;
	bool has_floats;
};

static bool find_diamond(basic_block head, diamond *found)
{
	edge sides[2];

	found->test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_nondebug_bb(head)));
	if (!found->test)
		return false;
	extract_true_false_edges_from_block(head, &sides[0], &sides[1]);
	for (int side = 0; side < 2; side++) {
		basic_block next = sides[side]->dest;
		bool is_arm = single_pred_p(next) && single_succ_p(next) && !phi_nodes(next);

		found->arms[side] = is_arm ? next : NULL;
		found->joins[side] = is_arm ? single_succ_edge(next) : sides[side];
		if (found->joins[side]->flags & EDGE_COMPLEX)
			return false;
	}

	basic_block join = found->joins[0]->dest;

	return join == found->joins[1]->dest && join->loop_father == head->loop_father &&
	       join != join->loop_father->header && join != EXIT_BLOCK_PTR_FOR_FN(cfun);
}

static bool is_scalar_float(tree value)
{
	return SCALAR_FLOAT_TYPE_P(TREE_TYPE(value));
}

static bool fits_a_register(tree value)
{
	tree type = TREE_TYPE(value);

	if (TREE_CODE(value) == SSA_NAME && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value))
		return false;
	if (is_scalar_float(value))
		return TYPE_MODE(type) == SFmode || TYPE_MODE(type) == DFmode;
	return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) &&
	       TYPE_PRECISION(type) <= BITS_PER_WORD;
}

/* isless() and its kin ignore a NaN, but GCC may select with an instruction that does not. */
static bool is_quiet_comparison(tree_code code)
{
	return flag_trapping_math && (code == UNLT_EXPR || code == UNLE_EXPR || code == UNGT_EXPR ||
				      code == UNGE_EXPR || code == UNEQ_EXPR || code == LTGT_EXPR);
}

/* Lists the operands whose values could make @statement raise a floating-point exception. */
static void list_risky_operands(gassign *statement, vec<tree *> *risky)
{
	tree_code code = gimple_assign_rhs_code(statement);
	tree first = gimple_assign_rhs1(statement);

	if (!flag_trapping_math || gimple_assign_single_p(statement) || code == NEGATE_EXPR ||
	    code == ABS_EXPR)
		return;
	if (code == COND_EXPR) {
		if (COMPARISON_CLASS_P(first) && FLOAT_TYPE_P(TREE_TYPE(TREE_OPERAND(first, 0)))) {
			risky->safe_push(&TREE_OPERAND(first, 0));
			risky->safe_push(&TREE_OPERAND(first, 1));
		}
	} else if (code == FLOAT_EXPR || FLOAT_TYPE_P(TREE_TYPE(first))) {
		for (unsigned int i = 1; i < gimple_num_ops(statement); i++)
			risky->safe_push(gimple_op_ptr(statement, i));
	}
}

static bool is_divisor(gassign *statement, const tree *operand)
{
	return gimple_assign_rhs_code(statement) == RDIV_EXPR &&
	       operand == gimple_assign_rhs2_ptr(statement);
}

/* With flush-to-zero on, even adding it to zero underflows. */
static bool is_subnormal(tree constant)
{
	return !real_zerop(constant) &&
	       REAL_EXP(TREE_REAL_CST_PTR(constant)) <
		       REAL_MODE_FORMAT(TYPE_MODE(TREE_TYPE(constant)))->emin;
}

/* A constant stays as it is, so an operation on constants alone cannot be made harmless. */
static bool can_disarm(gassign *statement, const vec<tree *> &risky)
{
	bool has_variable = false;

	if (is_quiet_comparison(gimple_assign_rhs_code(statement)) ||
	    is_quiet_comparison(TREE_CODE(gimple_assign_rhs1(statement))))
		return false;
	for (tree *operand : risky) {
		if (!fits_a_register(*operand))
			return false;
		if (TREE_CODE(*operand) == SSA_NAME)
			has_variable = true;
		else if (TREE_CODE(*operand) != REAL_CST ||
			 !real_isfinite(TREE_REAL_CST_PTR(*operand)) || is_subnormal(*operand) ||
			 (is_divisor(statement, operand) && real_zerop(*operand)))
			return false;
	}
	return has_variable;
}

static bool was_accessed_before(const diamond *shape, tree place)
{
	tree base = get_base_address(place);
	imm_use_iterator uses;
	use_operand_p use;

	if (!base || TREE_CODE(base) != MEM_REF || TREE_CODE(TREE_OPERAND(base, 0)) != SSA_NAME)
		return false;
	FOR_EACH_IMM_USE_FAST(use, uses, TREE_OPERAND(base, 0)) {
		gassign *other = dyn_cast<gassign *>(USE_STMT(use));

		if (other && gimple_vuse(other) && operand_equal_p(place_of(other), place) &&
		    dominated_by_p(CDI_DOMINATORS, gimple_bb(shape->test), gimple_bb(other)))
			return true;
	}
	return false;
}

static bool survey_statement(const diamond *shape, gimple *any, arm_survey *survey)
{
	gassign *statement = dyn_cast<gassign *>(any);
	auto_vec<tree *> risky;

	if (!statement || gimple_has_side_effects(statement) || gimple_clobber_p(statement) ||
	    !fits_a_register(gimple_assign_lhs(statement)))
		return false;
	survey->statements++;
	if (gimple_vuse(statement)) {
		tree place = place_of(statement);

		survey->has_memory = true;
		survey->has_new_memory |= !was_accessed_before(shape, place);
		return !may_be_nonaddressable_p(place) &&
		       ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(place)));
	}
	list_risky_operands(statement, &risky);
	if (risky.is_empty())
		return !gimple_could_trap_p(statement);
	survey->has_floats = true;
	return can_disarm(statement, risky);
}

static tree phi_value(gphi *phi, const diamond *shape, int side)
{
	return PHI_ARG_DEF_FROM_EDGE(phi, shape->joins[side]);
}

static bool needs_select(gphi *phi, const diamond *shape)
{
	return !virtual_operand_p(gimple_phi_result(phi)) &&
	       !operand_equal_for_phi_arg_p(phi_value(phi, shape, 0), phi_value(phi, shape, 1));
}

static bool survey_diamond(const diamond *shape, arm_survey *survey)
{
	for (basic_block arm : shape->arms)
		for (gimple_stmt_iterator at = arm ? gsi_start_nondebug_bb(arm) : gsi_none();
		     !gsi_end_p(at); gsi_next_nondebug(&at))
			if (!survey_statement(shape, gsi_stmt(at), survey))
				return false;
	for (gphi_iterator at = gsi_start_phis(shape->joins[0]->dest); !gsi_end_p(at);
	     gsi_next(&at)) {
		tree result = gimple_phi_result(at.phi());

		if (!needs_select(at.phi(), shape))
			continue;
		/* GCC would turn a select of truth values into logic, which reads the unset one. */
		if (!fits_a_register(phi_value(at.phi(), shape, 0)) ||
		    !fits_a_register(phi_value(at.phi(), shape, 1)) ||
		    TYPE_PRECISION(TREE_TYPE(result)) == 1)
			return false;
		survey->selects++;
		survey->has_floats |= is_scalar_float(result);
	}
	return survey->statements <= MAX_ARM_STATEMENTS && survey->selects <= MAX_SELECTS;
}

static bool should_select(const diamond *shape)
{
	basic_block head = gimple_bb(shape->test);
	profile_probability taken = EDGE_SUCC(head, 0)->probability;
	profile_probability rare = profile_probability::always().apply_scale(1, PREDICTABLE_ODDS);
	bool even = taken > rare && taken.invert() > rare;
	arm_survey survey = {};

	if (!optimize_bb_for_speed_p(head) || !fits_a_register(gimple_cond_lhs(shape->test)) ||
	    is_quiet_comparison(gimple_cond_code(shape->test)) || !survey_diamond(shape, &survey))
		return false;
	/* A selected address would stop the vectoriser, which can update an element by itself. */
	if (survey.has_memory)
		return even && survey.has_new_memory && wants_rewrite(cfun, SBO_REWRITE_DIVERT) &&
		       profile_status_for_fn(cfun) == PROFILE_READ;
	/* However rare, a branch on floating point keeps a loop from the vectoriser. */
	return even || (survey.has_floats && head->loop_father->num && !head->loop_father->inner);
}

static void insert_before_test(const diamond *shape, gimple_seq statements)
{
	gimple_stmt_iterator at = gsi_for_stmt(shape->test);

	gsi_insert_seq_before(&at, statements, GSI_SAME_STMT);
}

/* Returns a value that is @ours if the branch takes @side, and otherwise @theirs. */
static tree select_for(const diamond *shape, int side, tree ours, tree theirs)
{
	tree test = build2(gimple_cond_code(shape->test), boolean_type_node,
			   gimple_cond_lhs(shape->test), gimple_cond_rhs(shape->test));
	tree result = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(ours)));
	gimple_seq statements = NULL;

	test = select_condition(&statements, unshare_expr(test));
	gimple_seq_add_stmt(&statements,
			    gimple_build_assign(result, COND_EXPR, test, side ? theirs : ours,
						side ? ours : theirs));
	insert_before_test(shape, statements);
	return result;
}

static void divert_access(const diamond *shape, int side, tree *place)
{
	tree type = TYPE_MAIN_VARIANT(TREE_TYPE(*place));
	unsigned int alignment = MIN(get_object_alignment(*place), TYPE_ALIGN(type));
	tree scratch = create_tmp_var(type, "scratch");
	gimple_seq statements = NULL;

	mark_addressable(scratch);
	mark_addressable(*place);

	tree address = force_gimple_operand(build_fold_addr_expr(unshare_expr(*place)), &statements,
					    true, NULL_TREE);

	insert_before_test(shape, statements);
	*place = build2(MEM_REF, build_aligned_type(type, alignment),
			select_for(shape, side, address, build_fold_addr_expr(scratch)),
			build_int_cst(reference_alias_ptr_type(*place), 0));
}

static void run_always(const diamond *shape, int side, gassign *statement)
{
	tree result = gimple_assign_lhs(statement), type = TREE_TYPE(result);
	gimple_seq statements = NULL;
	auto_vec<tree *> risky;

	if (gimple_vuse(statement))
		divert_access(shape, side, &place_of(statement));
	list_risky_operands(statement, &risky);
	for (tree *operand : risky)
		if (TREE_CODE(*operand) == SSA_NAME)
			*operand = select_for(shape, side, *operand,
					      is_divisor(statement, operand) ?
						      build_one_cst(TREE_TYPE(*operand)) :
						      build_zero_cst(TREE_TYPE(*operand)));
	if (TREE_CODE(result) == SSA_NAME)
		reset_flow_sensitive_info(result);
	if (!is_scalar_float(result) && TYPE_OVERFLOW_UNDEFINED(type) &&
	    arith_code_with_undefined_signed_overflow(gimple_assign_rhs_code(statement)))
		statements = rewrite_to_defined_overflow(statement);
	else
		gimple_seq_add_stmt_without_update(&statements, statement);
	gimple_set_modified(statement, true);
	insert_before_test(shape, statements);
}

/* Leaves both arms empty and the branch always taken, for cleanup_tree_cfg() to remove. */
static void flatten(const diamond *shape)
{
	report_rewrite(shape->test, "branch replaced by selects");
	for (int side = 0; side < 2; side++) {
		basic_block arm = shape->arms[side];

		for (gimple_stmt_iterator at = arm ? gsi_start_bb(arm) : gsi_none();
		     !gsi_end_p(at);) {
			gassign *statement = dyn_cast<gassign *>(gsi_stmt(at));

			gsi_remove(&at, !statement);
			if (statement)
				run_always(shape, side, statement);
		}
	}
	for (gphi_iterator at = gsi_start_phis(shape->joins[0]->dest); !gsi_end_p(at);
	     gsi_next(&at))
		if (needs_select(at.phi(), shape))
			SET_PHI_ARG_DEF(at.phi(), shape->joins[0]->dest_idx,
					select_for(shape, 0,
						   unshare_expr(phi_value(at.phi(), shape, 0)),
						   unshare_expr(phi_value(at.phi(), shape, 1))));
	gimple_cond_make_true(shape->test);
	update_stmt(shape->test);
}

unsigned int select_values()
{
	/* Each sweep makes straight arms for the branches one level further out. */
	for (int sweep = 0; sweep < MAX_NESTING; sweep++) {
		bool changed = false;
		basic_block block;
		diamond shape;

		calculate_dominance_info(CDI_DOMINATORS);
		FOR_EACH_BB_FN(block, cfun)
			if (find_diamond(block, &shape) && should_select(&shape)) {
				flatten(&shape);
				changed = true;
			}
		if (!changed)
			break;
		update_memory_state();
		cleanup_tree_cfg();
	}
	return 0;
}
