// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Writes a graph's vector code beside the block, where it can be priced and thrown away.
 * Lanes are unsigned, so that a sum in another order or a spare lane cannot overflow.
 */

#include "pack.h"

#define SHUFFLE_COST 4
#define INSERT_COST 4
#define VECTOR_COST 3
/* GCC will do an operation that the target lacks one lane at a time. */
#define MISSING_COST 100
#define NARROWEST_SUM_BYTES 16

/* Statements that go in together, after all that they use. */
struct emitter {
	pack_graph *graph;
	vector_code *code;
	gimple_seq statements;
	unsigned int position;
};

static tree emit(emitter *out, tree expression, int cost)
{
	tree result = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(expression)));

	gimple_seq_add_stmt_without_update(&out->statements,
					   gimple_build_assign(result, expression));
	out->code->cost += cost;
	return result;
}

static void finish_piece(const emitter *out)
{
	out->code->pieces.safe_push({ out->statements, out->position });
}

static tree view_as(emitter *out, tree type, tree vector)
{
	if (useless_type_conversion_p(type, TREE_TYPE(vector)))
		return vector;
	return emit(out, build1(VIEW_CONVERT_EXPR, type, vector), 0);
}

static tree keep_scalar(emitter *out, tree type, tree value)
{
	if (scalar_node *node = node_of(out->graph, value)) {
		node->needed = true;
		out->position = MAX(out->position, gimple_uid(node->statement) + 1);
	}
	if (CONSTANT_CLASS_P(value))
		return fold_convert(type, value);
	return emit(out, build1(NOP_EXPR, type, value), 0);
}

static tree shuffle(emitter *out, tree first, tree second, const unsigned int *choice)
{
	tree type = TREE_TYPE(first);
	unsigned int lanes = TYPE_VECTOR_SUBPARTS(type).to_constant();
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

static const pack *pack_of(pack_graph *graph, tree value)
{
	const scalar_node *node = node_of(graph, value);

	return node && node->pack ? &graph->packs[node->pack - 1] : NULL;
}

/* Returns a vector of the values that no pack holds, or NULL_TREE if there are none. */
static tree gather_scalars(emitter *out, const lane_values &values, tree type)
{
	vec<constructor_elt, va_gc> *elements = NULL;
	bool any = false, is_constant = true;
	tree previous = NULL_TREE, element = build_zero_cst(TREE_TYPE(type));

	for (unsigned int i = 0; i < out->graph->lanes; i++) {
		tree value = values.lane[i];

		if (!pack_of(out->graph, value) && value != previous) {
			element = keep_scalar(out, TREE_TYPE(type), value);
			out->code->cost += CONSTANT_CLASS_P(value) ? 0 : INSERT_COST;
			is_constant &= CONSTANT_CLASS_P(value);
			previous = value;
			any = true;
		}
		CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, element);
	}
	if (!any)
		return NULL_TREE;
	return emit(out,
		    is_constant ? build_vector_from_ctor(type, elements) :
				  build_constructor(type, elements),
		    0);
}

static tree gather(emitter *out, const lane_values &values)
{
	pack_graph *graph = out->graph;
	tree result = gather_scalars(out, values, lanes_type(graph, values.lane[0]));
	unsigned int choice[MAX_LANES] = {};
	auto_vec<const pack *> sources;

	for (unsigned int i = 0; i < graph->lanes; i++) {
		const pack *source = pack_of(graph, values.lane[i]);

		choice[i] = i;
		if (source && !sources.contains(source))
			sources.safe_push(source);
	}
	/* The first two sources need only one shuffle between them. */
	for (const pack *source : sources) {
		unsigned int first_lane = result ? graph->lanes : 0;

		for (unsigned int i = 0; i < graph->lanes; i++)
			if (pack_of(graph, values.lane[i]) == source)
				choice[i] =
					first_lane +
					(source->members.lane[i % source->size] == values.lane[i] ?
						 i :
						 node_of(graph, values.lane[i])->lane);
		for (unsigned int i = 0; i < graph->lanes; i++)
			out->code->crosses_lanes |= choice[i] % graph->lanes != i;
		out->position = MAX(out->position, source->position);
		if (!result) {
			result = source->vector;
			continue;
		}
		result = shuffle(out, result, source->vector, choice);
		for (unsigned int i = 0; i < graph->lanes; i++)
			choice[i] = i;
	}
	return shuffle(out, result, result, choice);
}

static tree operate(emitter *out, tree_code code, tree left, tree right)
{
	tree type = TREE_TYPE(left);
	bool by_scalar = right && !VECTOR_TYPE_P(TREE_TYPE(right));
	bool exists = target_supports_op_p(type, code, by_scalar ? optab_scalar : optab_vector);

	return emit(out, right ? build2(code, type, left, right) : build1(code, type, left),
		    exists ? VECTOR_COST : MISSING_COST);
}

static tree add_or_subtract(emitter *out, const pack *group, tree left, tree right)
{
	unsigned int lanes = out->graph->lanes, choice[MAX_LANES], differences = 0;

	for (unsigned int i = 0; i < lanes; i++) {
		gimple *statement = SSA_NAME_DEF_STMT(group->members.lane[i % group->size]);
		bool subtracts = gimple_assign_rhs_code(statement) == MINUS_EXPR;

		choice[i] = subtracts ? lanes + i : i;
		differences += subtracts;
	}

	tree result = operate(out, differences == lanes ? MINUS_EXPR : PLUS_EXPR, left, right);

	if (differences % lanes)
		result = shuffle(out, result, operate(out, MINUS_EXPR, left, right), choice);
	return result;
}

static tree convert_lanes(emitter *out, tree type, tree vector)
{
	unsigned int from = element_precision(vector), to = element_precision(type);
	tree_code direct;

	if (supportable_convert_operation(NOP_EXPR, type, TREE_TYPE(vector), &direct))
		return emit(out, build1(NOP_EXPR, type, vector), SHUFFLE_COST);

	/* GCC finds other ways, but only to half or twice the width. */
	tree element = build_nonstandard_integer_type(from < to ? from * 2 : from / 2,
						      TYPE_UNSIGNED(TREE_TYPE(vector)));
	tree step = make_ssa_name(build_vector_type(element, out->graph->lanes));
	gcall *call = gimple_build_call_internal(IFN_VEC_CONVERT, 1, vector);

	gimple_call_set_lhs(call, step);
	gimple_seq_add_stmt_without_update(&out->statements, call);
	out->code->cost += 3 * SHUFFLE_COST;
	return TYPE_PRECISION(element) == to ? view_as(out, type, step) :
					       convert_lanes(out, type, step);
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

static tree emit_operation(emitter *out, const pack *group)
{
	gimple *first = SSA_NAME_DEF_STMT(group->members.lane[0]);
	tree_code code = gimple_assign_rhs_code(first);
	tree source = gimple_assign_rhs1(first);
	tree type = lanes_type(out->graph, group->members.lane[0]);
	tree view = lanes_type(out->graph, source,
			       !depends_on_sign(first) || TYPE_UNSIGNED(TREE_TYPE(source)));
	tree operands[2] = { NULL_TREE, gimple_assign_rhs2(first) };

	for (unsigned int i = 0; i < nr_vector_operands(first); i++)
		operands[i] = view_as(out, view, gather(out, operands_of(out->graph, group, i)));
	switch (code) {
	case PLUS_EXPR:
	case MINUS_EXPR:
		return add_or_subtract(out, group, operands[0], operands[1]);
CASE_CONVERT:
		return convert_lanes(out, type, operands[0]);
	case LROTATE_EXPR:
	case RROTATE_EXPR:
		return rotate_lanes(out, code, operands[0], operands[1]);
	case ABS_EXPR:
	case ABSU_EXPR:
		if (TYPE_UNSIGNED(view))
			return operands[0];
		return emit(out, build1(ABSU_EXPR, type, operands[0]), VECTOR_COST);
	default:
		return view_as(out, type, operate(out, code, operands[0], operands[1]));
	}
}

static tree load_run(emitter *whole, const pack *loads, unsigned int first, tree type)
{
	emitter out = { whole->graph, whole->code, NULL, 0 };
	gimple *run[MAX_LANES];

	for (unsigned int i = 0; i < loads->run; i++) {
		run[i] = SSA_NAME_DEF_STMT(loads->members.lane[first + i]);
		out.position = MAX(out.position, gimple_uid(run[i]));
	}

	tree value = emit(&out, merged_place(run, loads->run, type), INSERT_COST);

	finish_piece(&out);
	whole->position = MAX(whole->position, out.position);
	return value;
}

static tree emit_loads(emitter *out, const pack *loads)
{
	tree type = lanes_type(out->graph, loads->members.lane[0]);
	unsigned int slots = out->graph->lanes / loads->run;
	unsigned int bits = element_precision(type) * loads->run;
	bool is_word = bits <= BITS_PER_WORD;
	tree run_type = is_word ? build_nonstandard_integer_type(bits, true) :
				  build_vector_type(TREE_TYPE(type), loads->run);
	vec<constructor_elt, va_gc> *elements = NULL;
	auto_vec<tree> runs;

	if (slots == 1)
		return load_run(out, loads, 0, type);
	for (unsigned int first = 0; first < loads->size; first += loads->run)
		runs.safe_push(load_run(out, loads, first, run_type));
	for (unsigned int i = 0; i < slots; i++)
		CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, runs[i % runs.length()]);

	tree joined =
		build_constructor(is_word ? build_vector_type(run_type, slots) : type, elements);

	return view_as(out, type, emit(out, joined, 0));
}

static tree part_of(emitter *out, tree vector, tree type, unsigned int index)
{
	unsigned int bits = tree_to_uhwi(TYPE_SIZE(type));

	return emit(
		out,
		build3(BIT_FIELD_REF, type, vector, bitsize_int(bits), bitsize_int(index * bits)),
		index ? SHUFFLE_COST : 0);
}

static tree extract(emitter *out, const scalar_node *node)
{
	const pack *source = &out->graph->packs[node->pack - 1];

	out->position = MAX(out->position, source->position);
	out->code->cost += VECTOR_COST;
	return part_of(out, source->vector, TREE_TYPE(TREE_TYPE(source->vector)), node->lane);
}

static tree add_lanes(emitter *out, tree vector)
{
	tree element = TREE_TYPE(TREE_TYPE(vector));
	unsigned int choice[MAX_LANES];

	for (unsigned int half = out->graph->lanes / 2; half; half /= 2) {
		tree upper;

		if (half * int_size_in_bytes(element) >= NARROWEST_SUM_BYTES) {
			upper = part_of(out, vector, build_vector_type(element, half), 1);
			vector = part_of(out, vector, TREE_TYPE(upper), 0);
		} else {
			for (unsigned int i = 0; i < MAX_LANES; i++)
				choice[i] = i ^ half;
			upper = shuffle(out, vector, vector, choice);
		}
		vector = operate(out, PLUS_EXPR, vector, upper);
	}
	out->code->cost += VECTOR_COST;
	return part_of(out, vector, element, 0);
}

static void emit_sum(emitter *out, const seed *sum)
{
	tree total = gather(out, sum->vectors[0]);

	for (unsigned int i = 1; i < sum->vectors.length(); i++)
		total = operate(out, PLUS_EXPR, total, gather(out, sum->vectors[i]));
	total = add_lanes(out, total);
	for (tree term : sum->other_terms) {
		term = pack_of(out->graph, term) ? extract(out, node_of(out->graph, term)) :
						   keep_scalar(out, TREE_TYPE(total), term);
		total = emit(out, build2(PLUS_EXPR, TREE_TYPE(total), total, term), SCALAR_COST);
	}
	out->code->sums.safe_push({ sum->last, total });
}

static void emit_store(emitter *out, const seed *start)
{
	tree vector = gather(out, start->vectors[0]);
	tree place = merged_place(start->stores.address(), out->graph->lanes, TREE_TYPE(vector));

	gimple_seq_add_stmt_without_update(&out->statements, gimple_build_assign(place, vector));
	out->code->cost += VECTOR_COST;
}

void emit_extraction(pack_graph *graph, const scalar_node *node, vector_code *code)
{
	emitter out = { graph, code, NULL, 0 };
	tree scalar = gimple_assign_lhs(node->statement);
	tree bits = extract(&out, node);

	code->extractions.safe_push(
		{ scalar, emit(&out, build1(NOP_EXPR, TREE_TYPE(scalar), bits), 0) });
	finish_piece(&out);
}

bool emit_vectors(pack_graph *graph, vector_code *code)
{
	bool in_time = true;

	for (unsigned int i = graph->packs.length(); i--;) {
		emitter out = { graph, code, NULL, 0 };
		pack *group = &graph->packs[i];

		group->vector = group->run ? emit_loads(&out, group) : emit_operation(&out, group);
		group->position = out.position;
		finish_piece(&out);
	}
	for (const seed *start : graph->seeds) {
		emitter out = { graph, code, NULL, gimple_uid(start->last) };

		(start->stores.is_empty() ? emit_sum : emit_store)(&out, start);
		in_time &= out.position == gimple_uid(start->last);
		finish_piece(&out);
	}
	return in_time;
}
