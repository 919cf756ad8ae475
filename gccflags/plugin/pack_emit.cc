// SPDX-License-Identifier: GPL-3.0-or-later
/* Writes a graph's vector code. */

#include "pack.h"

/* Statements that go in together, after all that they use. */
struct piece : emitter {
	pack_graph *graph;
	vector_code *code;
	unsigned int position;
};

static void finish_piece(const piece *out)
{
	out->code->pieces.safe_push({ out->statements, out->position });
	out->code->cost += out->cost;
}

static tree keep_scalar(piece *out, tree type, tree value)
{
	if (scalar_node *node = node_of(out->graph, value)) {
		node->needed = true;
		out->position = MAX(out->position, gimple_uid(node->statement) + 1);
	}
	if (CONSTANT_CLASS_P(value))
		return fold_convert(type, value);
	return cast(out, type, value);
}

static const pack *pack_of(pack_graph *graph, tree value)
{
	const scalar_node *node = node_of(graph, value);

	return node && node->pack ? &graph->packs[node->pack - 1] : NULL;
}

/* Returns a vector of the values that no pack holds, or NULL_TREE if there are none. */
static tree gather_scalars(piece *out, const lane_values &values, tree type)
{
	vec<constructor_elt, va_gc> *elements = NULL;
	bool any = false, is_constant = true;
	tree previous = NULL_TREE, element = build_zero_cst(TREE_TYPE(type));

	for (unsigned int i = 0; i < out->graph->lanes; i++) {
		tree value = values.lane[i];

		if (!pack_of(out->graph, value) && value != previous) {
			element = keep_scalar(out, TREE_TYPE(type), value);
			out->cost += CONSTANT_CLASS_P(value) ? 0 : INSERT_COST;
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

static tree gather(piece *out, const lane_values &values)
{
	pack_graph *graph = out->graph;
	tree result = gather_scalars(out, values, lanes_type(graph->lanes, values.lane[0]));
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

static tree add_or_subtract(piece *out, const pack *group, tree left, tree right)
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

static tree emit_operation(piece *out, const pack *group)
{
	gimple *first = SSA_NAME_DEF_STMT(group->members.lane[0]);
	tree_code code = gimple_assign_rhs_code(first);
	tree operands[2] = {};

	for (unsigned int i = 0; i < nr_vector_operands(first); i++)
		operands[i] = gather(out, operands_of(out->graph, group, i));
	if (code == PLUS_EXPR || code == MINUS_EXPR)
		return add_or_subtract(out, group, operands[0], operands[1]);
	return operate_like(out, first, operands[0], operands[1]);
}

static tree load_run(piece *whole, const pack *loads, unsigned int first, tree type)
{
	piece out = { {}, whole->graph, whole->code, 0 };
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

static tree emit_loads(piece *out, const pack *loads)
{
	tree type = lanes_type(out->graph->lanes, loads->members.lane[0]);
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

static tree extract(piece *out, const scalar_node *node)
{
	const pack *source = &out->graph->packs[node->pack - 1];

	out->position = MAX(out->position, source->position);
	out->cost += VECTOR_COST;
	return part_of(out, source->vector, TREE_TYPE(TREE_TYPE(source->vector)), node->lane);
}

static void emit_sum(piece *out, const seed *sum)
{
	tree total = gather(out, sum->vectors[0]);

	for (unsigned int i = 1; i < sum->vectors.length(); i++)
		total = operate(out, PLUS_EXPR, total, gather(out, sum->vectors[i]));
	total = fold_lanes(out, PLUS_EXPR, total);
	for (tree term : sum->other_terms) {
		term = pack_of(out->graph, term) ? extract(out, node_of(out->graph, term)) :
						   keep_scalar(out, TREE_TYPE(total), term);
		total = emit(out, build2(PLUS_EXPR, TREE_TYPE(total), total, term), SCALAR_COST);
	}
	out->code->sums.safe_push({ sum->last, total });
}

static void emit_store(piece *out, const seed *start)
{
	tree vector = gather(out, start->vectors[0]);
	tree place = merged_place(start->stores.address(), out->graph->lanes, TREE_TYPE(vector));

	gimple_seq_add_stmt_without_update(&out->statements, gimple_build_assign(place, vector));
	out->cost += VECTOR_COST;
}

void emit_extraction(pack_graph *graph, const scalar_node *node, vector_code *code)
{
	piece out = { {}, graph, code, 0 };
	tree scalar = gimple_assign_lhs(node->statement);
	tree bits = extract(&out, node);

	code->extractions.safe_push({ scalar, cast(&out, TREE_TYPE(scalar), bits) });
	finish_piece(&out);
}

bool emit_vectors(pack_graph *graph, vector_code *code)
{
	bool in_time = true;

	for (unsigned int i = graph->packs.length(); i--;) {
		piece out = { {}, graph, code, 0 };
		pack *group = &graph->packs[i];

		group->vector = group->run ? emit_loads(&out, group) : emit_operation(&out, group);
		group->position = out.position;
		finish_piece(&out);
	}
	for (const seed *start : graph->seeds) {
		piece out = { {}, graph, code, gimple_uid(start->last) };

		(start->stores.is_empty() ? emit_sum : emit_store)(&out, start);
		in_time &= out.position == gimple_uid(start->last);
		finish_piece(&out);
	}
	return in_time;
}
