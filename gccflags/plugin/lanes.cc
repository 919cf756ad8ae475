// SPDX-License-Identifier: GPL-3.0-or-later

#include "lanes.h"

#define NARROWEST_SUM_BYTES 16

bool is_whole_integer(tree type)
{
	return INTEGRAL_TYPE_P(type) && TREE_CODE(type) != BOOLEAN_TYPE &&
	       type_has_mode_precision_p(type) && TYPE_PRECISION(type) <= BITS_PER_WORD;
}

/* Returns NULL_TREE unless the target has such vectors, and likes their width. */
tree lanes_type(unsigned int lanes, tree scalar, bool is_unsigned)
{
	tree type = TREE_TYPE(scalar);
	machine_mode widest = targetm.vectorize.preferred_simd_mode(SImode);

	if (!is_whole_integer(type) || !VECTOR_MODE_P(widest) ||
	    TYPE_PRECISION(type) * lanes > constant_lower_bound(GET_MODE_BITSIZE(widest)))
		return NULL_TREE;
	type = build_vector_type(build_nonstandard_integer_type(TYPE_PRECISION(type), is_unsigned),
				 lanes);
	return VECTOR_MODE_P(TYPE_MODE(type)) ? type : NULL_TREE;
}

/* Returns 0 for a statement that has no vector form. A shift's count stays scalar. */
unsigned int nr_vector_operands(gimple *statement)
{
	ssa_op_iter at;
	tree name;

	if (!is_gimple_assign(statement))
		return 0;
	FOR_EACH_SSA_TREE_OPERAND(name, statement, at, SSA_OP_USE | SSA_OP_DEF)
		if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name))
			return 0;
	switch (gimple_assign_rhs_code(statement)) {
	case PLUS_EXPR:
	case MINUS_EXPR:
	case MULT_EXPR:
	case MIN_EXPR:
	case MAX_EXPR:
	case BIT_AND_EXPR:
	case BIT_IOR_EXPR:
	case BIT_XOR_EXPR:
		return 2;
	case LSHIFT_EXPR:
	case RSHIFT_EXPR:
	case LROTATE_EXPR:
	case RROTATE_EXPR:
		return TREE_CODE(gimple_assign_rhs2(statement)) == INTEGER_CST;
	case NEGATE_EXPR:
	case BIT_NOT_EXPR:
	case ABS_EXPR:
	case ABSU_EXPR:
	case NOP_EXPR:
	case CONVERT_EXPR:
		return 1;
	default:
		return 0;
	}
}

bool depends_on_sign(gimple *statement)
{
	tree_code code = gimple_assign_rhs_code(statement);

	if (CONVERT_EXPR_CODE_P(code))
		return TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(statement))) >
		       TYPE_PRECISION(TREE_TYPE(gimple_assign_rhs1(statement)));
	return code == RSHIFT_EXPR || code == MIN_EXPR || code == MAX_EXPR || code == ABS_EXPR ||
	       code == ABSU_EXPR;
}

static unsigned int count_lanes(tree vector)
{
	return TYPE_VECTOR_SUBPARTS(TREE_TYPE(vector)).to_constant();
}

tree emit(emitter *out, tree expression, int cost)
{
	tree result = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(expression)));

	gimple_seq_add_stmt_without_update(&out->statements,
					   gimple_build_assign(result, expression));
	out->cost += cost;
	return result;
}

tree calculate(emitter *out, tree_code code, tree left, tree right)
{
	return emit(out, build2(code, TREE_TYPE(left), left, right), 0);
}

tree cast(emitter *out, tree type, tree value)
{
	return emit(out, build1(NOP_EXPR, type, value), 0);
}

tree view_as(emitter *out, tree type, tree vector)
{
	if (useless_type_conversion_p(type, TREE_TYPE(vector)))
		return vector;
	return emit(out, build1(VIEW_CONVERT_EXPR, type, vector), 0);
}

tree shuffle(emitter *out, tree first, tree second, const unsigned int *choice)
{
	tree type = TREE_TYPE(first);
	unsigned int lanes = count_lanes(first);
	tree_vector_builder mask(type, lanes, 1);
	bool is_identity = true;

	for (unsigned int i = 0; i < lanes; i++) {
		mask.quick_push(build_int_cst(TREE_TYPE(type), choice[i]));
		is_identity &= choice[i] == i;
	}
	if (is_identity)
		return first;
	return emit(out, build3(VEC_PERM_EXPR, type, first, second, mask.build()), SHUFFLE_COST);
}

tree operate(emitter *out, tree_code code, tree left, tree right)
{
	tree type = TREE_TYPE(left);
	bool by_scalar = right && !VECTOR_TYPE_P(TREE_TYPE(right));
	bool exists = target_supports_op_p(type, code, by_scalar ? optab_scalar : optab_vector);

	return emit(out, right ? build2(code, type, left, right) : build1(code, type, left),
		    exists ? VECTOR_COST : MISSING_COST);
}

tree convert_lanes(emitter *out, tree type, tree vector)
{
	unsigned int from = element_precision(vector), to = element_precision(type);
	tree_code direct;

	if (from == to)
		return view_as(out, type, vector);
	if (supportable_convert_operation(NOP_EXPR, type, TREE_TYPE(vector), &direct))
		return emit(out, build1(NOP_EXPR, type, vector), SHUFFLE_COST);

	/* GCC finds other ways, but only to half or twice the width. */
	tree element = build_nonstandard_integer_type(from < to ? from * 2 : from / 2,
						      TYPE_UNSIGNED(TREE_TYPE(vector)));
	tree step = make_ssa_name(build_vector_type(element, count_lanes(vector)));
	gcall *call = gimple_build_call_internal(IFN_VEC_CONVERT, 1, vector);

	gimple_call_set_lhs(call, step);
	gimple_seq_add_stmt_without_update(&out->statements, call);
	out->cost += 3 * SHUFFLE_COST;
	return convert_lanes(out, type, step);
}

static tree rotate_lanes(emitter *out, tree_code code, tree vector, tree count)
{
	tree rest = build_int_cst(TREE_TYPE(count),
				  element_precision(vector) - TREE_INT_CST_LOW(count));

	if (target_supports_op_p(TREE_TYPE(vector), code, optab_vector))
		return emit(out, build2(code, TREE_TYPE(vector), vector, count), VECTOR_COST);

	tree high = operate(out, LSHIFT_EXPR, vector, code == LROTATE_EXPR ? count : rest);
	tree low = operate(out, RSHIFT_EXPR, vector, code == LROTATE_EXPR ? rest : count);

	return operate(out, BIT_IOR_EXPR, high, low);
}

/* Where the target lacks ABSU_EXPR, GCC 12 takes its lanes as unsigned, and so drops it. */
static tree magnitude(emitter *out, tree type, tree vector)
{
	if (target_supports_op_p(TREE_TYPE(vector), ABSU_EXPR, optab_vector))
		return emit(out, build1(ABSU_EXPR, type, vector), VECTOR_COST);

	tree top_bit = build_int_cst(integer_type_node, element_precision(type) - 1);
	tree sign = view_as(out, type, operate(out, RSHIFT_EXPR, vector, top_bit));

	return operate(out, MINUS_EXPR,
		       operate(out, BIT_XOR_EXPR, view_as(out, type, vector), sign), sign);
}

tree view_for(emitter *out, tree scalar, tree vector)
{
	return view_as(out,
		       lanes_type(count_lanes(vector), scalar, TYPE_UNSIGNED(TREE_TYPE(scalar))),
		       vector);
}

tree operate_like(emitter *out, gimple *scalar, tree left, tree right)
{
	tree_code code = gimple_assign_rhs_code(scalar);
	tree type = lanes_type(count_lanes(left), gimple_assign_lhs(scalar));

	if (depends_on_sign(scalar)) {
		left = view_for(out, gimple_assign_rhs1(scalar), left);
		right = right ? view_as(out, TREE_TYPE(left), right) : NULL_TREE;
	}
	right = right ? right : gimple_assign_rhs2(scalar);
	if (CONVERT_EXPR_CODE_P(code))
		return convert_lanes(out, type, left);
	if (code == LROTATE_EXPR || code == RROTATE_EXPR)
		return rotate_lanes(out, code, left, right);
	if (code != ABS_EXPR && code != ABSU_EXPR)
		return view_as(out, type, operate(out, code, left, right));
	return TYPE_UNSIGNED(TREE_TYPE(left)) ? left : magnitude(out, type, left);
}

tree part_of(emitter *out, tree vector, tree type, unsigned int index)
{
	unsigned int bits = tree_to_uhwi(TYPE_SIZE(type));

	return emit(
		out,
		build3(BIT_FIELD_REF, type, vector, bitsize_int(bits), bitsize_int(index * bits)),
		index ? SHUFFLE_COST : 0);
}

tree fold_lanes(emitter *out, tree_code code, tree vector)
{
	tree element = TREE_TYPE(TREE_TYPE(vector));
	unsigned int choice[MAX_LANES];

	for (unsigned int half = count_lanes(vector) / 2; half; half /= 2) {
		tree upper;

		if (half * int_size_in_bytes(element) >= NARROWEST_SUM_BYTES) {
			upper = part_of(out, vector, build_vector_type(element, half), 1);
			vector = part_of(out, vector, TREE_TYPE(upper), 0);
		} else {
			for (unsigned int i = 0; i < MAX_LANES; i++)
				choice[i] = i ^ half;
			upper = shuffle(out, vector, vector, choice);
		}
		vector = operate(out, code, vector, upper);
	}
	out->cost += VECTOR_COST;
	return part_of(out, vector, element, 0);
}

void discard_statements(gimple_seq statements)
{
	for (gimple_stmt_iterator at = gsi_start(statements); !gsi_end_p(at); gsi_next(&at)) {
		tree result = gimple_get_lhs(gsi_stmt(at));

		if (TREE_CODE(result) == SSA_NAME)
			release_ssa_name(result);
	}
}
