// SPDX-License-Identifier: GPL-3.0-or-later
/* Writes the body of a scan's vector loop. A value that has no vector form is NULL_TREE. */

#include "scan.h"

static tree vector_of(const recurrence *found, scan_code *code, tree scalar);

static tree splat(scan_code *code, tree type, tree scalar)
{
	tree element = CONSTANT_CLASS_P(scalar) ? fold_convert(TREE_TYPE(type), scalar) :
						  cast(&code->compute, TREE_TYPE(type), scalar);

	return emit(&code->compute, build_vector_from_val(type, element), 0);
}

/* Moves @vector up by one lane, and fills the gap from the top of @below. */
static tree shift_in(scan_code *code, tree below, tree vector)
{
	unsigned int choice[MAX_LANES] = {};

	for (unsigned int i = 0; i < code->trips; i++)
		choice[i] = code->trips + i - 1;
	return shuffle(&code->compute, below, vector, choice);
}

static tree last_iteration(const scan_code *code, gphi *phi)
{
	for (const carried_value &value : code->carried)
		if (value.phi == phi)
			return value.current;
	return NULL_TREE;
}

/* All ones in each lane of @type where @test holds. */
static tree mask_of(const recurrence *found, scan_code *code, tree test, tree type)
{
	if (TREE_CODE(test) == SSA_NAME && is_gimple_assign(SSA_NAME_DEF_STMT(test)))
		test = gimple_assign_rhs_to_tree(SSA_NAME_DEF_STMT(test));
	if (!COMPARISON_CLASS_P(test) || contains_abnormal_ssa_name_p(test))
		return NULL_TREE;

	emitter *out = &code->compute;
	tree first = TREE_OPERAND(test, 0);
	tree left = vector_of(found, code, first);
	tree right = vector_of(found, code, TREE_OPERAND(test, 1));

	if (!left || !right)
		return NULL_TREE;

	tree wide = lanes_type(code->trips, first, false);

	left = view_for(out, first, left);
	right = view_for(out, first, right);
	test = emit(out, build2(TREE_CODE(test), truth_type_for(TREE_TYPE(left)), left, right),
		    VECTOR_COST);
	test = build3(VEC_COND_EXPR, wide, test, build_minus_one_cst(wide), build_zero_cst(wide));
	return convert_lanes(out, type, emit(out, test, VECTOR_COST));
}

static tree blend(const recurrence *found, scan_code *code, tree test, tree yes, tree no)
{
	emitter *out = &code->compute;

	yes = vector_of(found, code, yes);
	no = vector_of(found, code, no);

	tree mask = yes && no ? mask_of(found, code, test, TREE_TYPE(yes)) : NULL_TREE;

	if (!mask)
		return NULL_TREE;
	return operate(out, BIT_XOR_EXPR, no,
		       operate(out, BIT_AND_EXPR, mask, operate(out, BIT_XOR_EXPR, yes, no)));
}

static tree compute_lanes(const recurrence *found, scan_code *code, gassign *statement, tree type)
{
	tree first = gimple_assign_rhs1(statement),
	     scalar = TREE_TYPE(gimple_assign_lhs(statement));
	tree operands[2] = {};

	if (gimple_vuse(statement))
		return emit(&code->compute, lead_place(code, statement, type, 0), VECTOR_COST);
	if (gimple_assign_ssa_name_copy_p(statement))
		return vector_of(found, code, first);
	if (gimple_assign_rhs_code(statement) == COND_EXPR)
		return blend(found, code, first, gimple_assign_rhs2(statement),
			     gimple_assign_rhs3(statement));
	if (gimple_assign_cast_p(statement) && TREE_CODE(TREE_TYPE(first)) == BOOLEAN_TYPE &&
	    TYPE_UNSIGNED(TREE_TYPE(first)))
		return blend(found, code, first, build_one_cst(scalar), build_zero_cst(scalar));
	for (unsigned int i = 0; i < nr_vector_operands(statement); i++)
		if (!(operands[i] = vector_of(found, code, gimple_op(statement, i + 1))))
			return NULL_TREE;
	return operands[0] ? operate_like(&code->compute, statement, operands[0], operands[1]) :
			     NULL_TREE;
}

static tree vector_of(const recurrence *found, scan_code *code, tree scalar)
{
	tree type = lanes_type(code->trips, scalar), vector = NULL_TREE;

	if (!type)
		return NULL_TREE;
	if (expr_invariant_in_loop_p(found->loop, scalar))
		return splat(code, type, scalar);
	if (tree *known = code->vectors.get(scalar))
		return *known;

	gimple *source = SSA_NAME_DEF_STMT(scalar);

	/* A second recurrence finds this, and fails. */
	code->vectors.put(scalar, NULL_TREE);
	if (gphi *phi = dyn_cast<gphi *>(source)) {
		tree below = last_iteration(code, phi);

		vector = below ? vector_of(found, code, next_value(phi)) : NULL_TREE;
		vector = vector ? shift_in(code, below, vector) : NULL_TREE;
	} else if (gassign *statement = dyn_cast<gassign *>(source)) {
		vector = compute_lanes(found, code, statement, type);
	}
	code->vectors.put(scalar, vector);
	return vector;
}

/* Takes x to x + step, or if there is a bound, to the limit of that and the bound. */
struct scan_steps {
	tree step, bound;
};

static bool gather_steps(const recurrence *found, scan_code *code, scan_steps *steps)
{
	emitter *out = &code->compute;
	tree x = gimple_phi_result(found->carried);

	*steps = { splat(code, lanes_type(code->trips, x), integer_zero_node), NULL_TREE };
	for (gimple *link : found->chain) {
		tree_code operation = gimple_assign_rhs_code(link);
		tree other = gimple_assign_rhs2(link) == x ? gimple_assign_rhs1(link) :
							     gimple_assign_rhs2(link);

		x = gimple_assign_lhs(link);
		if (!other)
			continue;
		if (!(other = vector_of(found, code, other)))
			return false;
		if (operation == PLUS_EXPR || operation == MINUS_EXPR)
			steps->step = operate(out, operation, steps->step, other);
		else if (!steps->bound) {
			steps->bound = other;
			continue;
		}
		if (steps->bound)
			steps->bound = operate_like(out, link, steps->bound, other);
	}
	return true;
}

/* In each block of twice @half lanes, the upper half comes to follow the whole lower half. */
static scan_steps join_halves(const recurrence *found, scan_code *code, scan_steps steps,
			      unsigned int half)
{
	unsigned int lower_end[MAX_LANES] = {}, upper_half[MAX_LANES] = {};
	emitter *out = &code->compute;
	tree step = steps.step, bound = steps.bound;

	for (unsigned int i = 0; i < code->trips; i++) {
		lower_end[i] = (i & -(2 * half)) + half - 1;
		upper_half[i] = i & half ? code->trips + i : i;
	}
	if (bound) {
		tree reached = operate(out, PLUS_EXPR, step, shuffle(out, bound, bound, lower_end));

		bound = shuffle(out, bound, operate_like(out, found->limit, bound, reached),
				upper_half);
	}
	return { shuffle(out, step,
			 operate(out, PLUS_EXPR, step, shuffle(out, step, step, lower_end)),
			 upper_half),
		 bound };
}

/* Sklansky's scan, most of whose shuffles stay within 128 bits, where they are cheap. */
static tree guess_results(const recurrence *found, scan_code *code, scan_steps steps)
{
	emitter *out = &code->compute;
	tree start = last_iteration(code, found->carried);
	unsigned int choice[MAX_LANES];

	for (unsigned int half = 1; half < code->trips; half *= 2)
		steps = join_halves(found, code, steps, half);
	for (unsigned int &lane : choice)
		lane = code->trips - 1;

	tree guess = operate(out, PLUS_EXPR, shuffle(out, start, start, choice), steps.step);

	return steps.bound ? operate_like(out, found->limit, guess, steps.bound) : guess;
}

/* Returns a word or a vector that is zero if the two are equal. */
static tree differences(emitter *out, tree left, tree right)
{
	tree bits = operate(out, BIT_XOR_EXPR, left, right);
	HOST_WIDE_INT bytes = int_size_in_bytes(TREE_TYPE(bits)), words = bytes / UNITS_PER_WORD;

	if (words < 2)
		return view_as(out, build_nonstandard_integer_type(BITS_PER_UNIT * bytes, true),
			       bits);
	bits = view_as(out, build_vector_type(uint64_type_node, words), bits);
	if (can_compare_p(NE, TYPE_MODE(TREE_TYPE(bits)), ccp_jump))
		return bits;
	return fold_lanes(out, BIT_IOR_EXPR, bits);
}

bool emit_scan(const recurrence *found, scan_code *code)
{
	scan_steps steps;

	if (!gather_steps(found, code, &steps))
		return false;

	tree guess = guess_results(found, code, steps);

	code->vectors.put(gimple_phi_result(found->carried),
			  shift_in(code, last_iteration(code, found->carried), guess));

	tree result = vector_of(found, code, next_value(found->carried));

	if (!result)
		return false;
	code->wrong = differences(&code->compute, result, guess);
	/* It is the same, and is ready sooner. */
	code->vectors.put(next_value(found->carried), guess);
	for (carried_value &value : code->carried) {
		value.next = vector_of(found, code, next_value(value.phi));
		if (!value.next)
			return false;
	}
	for (data_reference_p access : found->accesses) {
		if (DR_IS_READ(access))
			continue;

		tree value = vector_of(found, code, gimple_assign_rhs1(DR_STMT(access)));

		if (!value)
			return false;
		gimple_seq_add_stmt_without_update(
			&code->stores.statements,
			gimple_build_assign(lead_place(code, DR_STMT(access), TREE_TYPE(value), 0),
					    value));
	}
	return true;
}
