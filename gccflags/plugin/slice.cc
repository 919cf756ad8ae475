// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * The slice rewrite: takes eight bytes at a time through a loop that takes one through a table,
 * as a CRC does. Such a loop waits for a load in every iteration.
 *
 * It knows no polynomial and no idiom. If a loop's state is made only by exclusive-or, shifts,
 * masks and tables that are linear over GF(2), then so is its state eight bytes on. That is
 * the exclusive-or of what each byte of the old state and of the input would give alone, and
 * running the loop in the compiler finds those.
 */

#include "lead_loop.h"

#define SLICES 8
#define BYTE_VALUES 256
/* GCC finds each entry by a search from the first. */
#define MAX_TABLE_LENGTH 256

/* What each bit of one byte makes of the state. */
struct byte_effect {
	uint64_t of_bit[BITS_PER_UNIT];

	bool operator==(const byte_effect &other) const
	{
		return !memcmp(of_bit, other.of_bit, sizeof(of_bit));
	}
};

/**
 * struct linear_loop - a loop that suits slicing
 * @steps: what makes the next state, each after its operands
 * @state: the one value that it carries
 * @input: the load of the next byte
 * @has_table: some step looks in one
 */
struct linear_loop {
	auto_vec<gimple *> steps;
	gphi *state;
	gimple *input;
	bool has_table;
};

/* Returns NULL_TREE unless the table is constant. */
static tree table_entry(tree place, tree index)
{
	tree entry = fold_const_aggregate_ref(
		build4(ARRAY_REF, TREE_TYPE(place), TREE_OPERAND(place, 0), index, NULL, NULL));

	return entry && TREE_CODE(entry) == INTEGER_CST ? entry : NULL_TREE;
}

static HOST_WIDE_INT table_length(tree place)
{
	return int_size_in_bytes(TREE_TYPE(TREE_OPERAND(place, 0))) /
	       int_size_in_bytes(TREE_TYPE(place));
}

/* GCC reads through a constant that another module may replace, but the plain loop would not. */
static bool may_be_interposed(tree base)
{
	return VAR_P(base) && TREE_PUBLIC(base) && !DECL_COMDAT(base) &&
	       !decl_binds_to_current_def_p(base);
}

static bool is_linear_table(tree place)
{
	HOST_WIDE_INT length = TREE_CODE(place) == ARRAY_REF ? table_length(place) : 0;
	auto_vec<uint64_t> entries;

	if (length <= 0 || length > MAX_TABLE_LENGTH || !pow2p_hwi(length) ||
	    may_be_interposed(get_base_address(place)))
		return false;
	for (unsigned int i = 0; i < length; i++) {
		tree entry = table_entry(place, size_int(i));

		if (!entry)
			return false;
		entries.safe_push(TREE_INT_CST_LOW(entry));
		if (entries[i] != (entries[i & (i - 1)] ^ entries[least_bit_hwi(i)]))
			return false;
	}
	return true;
}

static bool trace_value(linear_loop *found, tree value);

static bool trace_load(linear_loop *found, gimple *load)
{
	tree place = gimple_assign_rhs1(load);
	innermost_loop_behavior address;

	if (is_linear_table(place)) {
		found->has_table = true;
		return trace_value(found, TREE_OPERAND(place, 1));
	}
	if (found->input || element_precision(place) != BITS_PER_UNIT ||
	    !walks_an_array(gimple_bb(load)->loop_father, load, &address))
		return false;
	found->input = load;
	return true;
}

static bool trace_operation(linear_loop *found, gimple *step)
{
	tree first = gimple_assign_rhs1(step), second = gimple_assign_rhs2(step);

	switch (gimple_assign_rhs_code(step)) {
	case BIT_XOR_EXPR:
		return trace_value(found, first) && trace_value(found, second);
	case BIT_AND_EXPR:
	case LSHIFT_EXPR:
	case RSHIFT_EXPR:
		return TREE_CODE(second) == INTEGER_CST && trace_value(found, first);
	case NOP_EXPR:
	case SSA_NAME:
		return trace_value(found, first);
	default:
		return false;
	}
}

static bool trace_value(linear_loop *found, tree value)
{
	gimple *step = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : NULL;

	if (step == found->state || found->steps.contains(step))
		return true;
	if (!step || gimple_bb(step) != gimple_bb(found->state) || !is_gimple_assign(step) ||
	    !is_whole_integer(TREE_TYPE(value)) ||
	    !(gimple_vuse(step) ? trace_load : trace_operation)(found, step))
		return false;
	found->steps.safe_push(step);
	return true;
}

static bool find_linear_loop(class loop *loop, linear_loop *found)
{
	auto_vec<gphi *> carried;

	if (!can_be_led(loop))
		return false;
	for (gimple_stmt_iterator at = gsi_start_bb(loop->header); !gsi_end_p(at); gsi_next(&at))
		if (gimple_vdef(gsi_stmt(at)))
			return false;
	list_carried(loop, &carried);
	if (carried.length() != 1)
		return false;
	found->state = carried[0];
	found->input = NULL;
	found->has_table = false;
	return trace_value(found, next_value(found->state)) && found->input && found->has_table;
}

/* A table's length is a power of two, so an index that fits for each bit alone always fits. */
static tree evaluate_step(gimple *step, hash_map<tree, tree> *values)
{
	tree first = gimple_assign_rhs1(step), second = gimple_assign_rhs2(step);
	tree type = TREE_TYPE(gimple_assign_lhs(step));

	if (gimple_vuse(step)) {
		tree index = *values->get(TREE_OPERAND(first, 1));

		return wi::ltu_p(wi::to_widest(index), table_length(first)) ?
			       table_entry(first, index) :
			       NULL_TREE;
	}
	if (!second)
		return wide_int_to_tree(type, wi::to_widest(*values->get(first)));
	return int_const_binop(gimple_assign_rhs_code(step), *values->get(first),
			       TREE_CODE(second) == SSA_NAME ? *values->get(second) : second);
}

/* Runs SLICES iterations, which read the bytes of @input from the lowest up. */
static bool run_slices(const linear_loop *found, uint64_t *state, uint64_t input)
{
	tree name = gimple_phi_result(found->state);
	tree value = build_int_cst_type(TREE_TYPE(name), (HOST_WIDE_INT)*state);
	hash_map<tree, tree> values;

	for (int i = 0; i < SLICES; i++, input >>= BITS_PER_UNIT) {
		values.put(name, value);
		for (gimple *step : found->steps) {
			tree result = gimple_assign_lhs(step);

			value = step == found->input ?
					build_int_cst_type(TREE_TYPE(result), (uint8_t)input) :
					evaluate_step(step, &values);
			if (!value)
				return false;
			values.put(result, value);
		}
	}
	*state = wi::to_wide(value).to_uhwi();
	return true;
}

/* Lists the effect of each byte of the input, and then of each byte of the state. */
static bool find_effects(const linear_loop *found, vec<byte_effect> *effects)
{
	unsigned int input_bits = SLICES * BITS_PER_UNIT;
	unsigned int bits = input_bits + element_precision(gimple_phi_result(found->state));

	effects->safe_grow_cleared(bits / BITS_PER_UNIT);
	for (unsigned int bit = 0; bit < bits; bit++) {
		uint64_t *state = &(*effects)[bit / BITS_PER_UNIT].of_bit[bit % BITS_PER_UNIT];

		*state = bit < input_bits ? 0 : UINT64_C(1) << (bit - input_bits);
		if (!run_slices(found, state, bit < input_bits ? UINT64_C(1) << bit : 0))
			return false;
	}
	return true;
}

/* A 32-bit CRC is often kept in a long, and its tables need not be. */
static tree make_table(const byte_effect &effect)
{
	vec<constructor_elt, va_gc> *entries = NULL;
	uint64_t values[BYTE_VALUES] = {}, all = 0;

	for (uint64_t bits : effect.of_bit)
		all |= bits;

	tree element = all >> 32 ? uint64_type_node : uint32_type_node;
	tree type = build_array_type_nelts(element, BYTE_VALUES);

	for (unsigned int i = 0; i < BYTE_VALUES; i++) {
		values[i] = i ? values[i & (i - 1)] ^ effect.of_bit[ctz_hwi(i)] : 0;
		CONSTRUCTOR_APPEND_ELT(entries, size_int(i), build_int_cstu(element, values[i]));
	}

	tree table = build_constructor(type, entries);

	TREE_CONSTANT(table) = TREE_STATIC(table) = 1;
	return tree_output_constant_def(table);
}

static tree byte_at(lead_loop *lead, const linear_loop *found, unsigned int position)
{
	tree state = lead->carried[0].current;

	if (position < SLICES)
		return emit(&lead->compute,
			    lead_place(lead, found->input, unsigned_char_type_node, position), 0);
	state = calculate(&lead->compute, RSHIFT_EXPR, state,
			  build_int_cst(integer_type_node, (position - SLICES) * BITS_PER_UNIT));
	return cast(&lead->compute, unsigned_char_type_node, state);
}

static tree exclusive_or(emitter *out, tree left, tree right)
{
	return left ? calculate(out, BIT_XOR_EXPR, left, right) : right;
}

/* Bytes with the same effect share one look-up. In a CRC, each of the state's has such a twin. */
static tree emit_slices(lead_loop *lead, const linear_loop *found, const vec<byte_effect> &effects)
{
	tree type = TREE_TYPE(lead->carried[0].current);
	emitter *out = &lead->compute;
	auto_vec<byte_effect> seen;
	auto_vec<tree> terms;

	seen.safe_push(byte_effect{});
	for (const byte_effect &effect : effects) {
		tree index = NULL_TREE;

		if (seen.contains(effect))
			continue;
		seen.safe_push(effect);
		for (unsigned int i = 0; i < effects.length(); i++)
			if (effects[i] == effect)
				index = exclusive_or(out, index, byte_at(lead, found, i));
		index = cast(out, sizetype, index);

		tree table = make_table(effect);
		tree entry =
			build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(table)), table, index, NULL, NULL);

		terms.safe_push(cast(out, type, emit(out, entry, 0)));
	}
	/* As a tree, which is shallower than a chain. */
	for (unsigned int i = 0; i + 1 < terms.length(); i += 2)
		terms.safe_push(exclusive_or(out, terms[i], terms[i + 1]));
	return terms.is_empty() ? build_zero_cst(type) : terms.last();
}

unsigned int slice_loops()
{
	unsigned int room = MAX_LEAD_LOOPS;

	for (class loop *loop : loops_list(cfun, LI_ONLY_INNERMOST)) {
		auto_vec<byte_effect> effects;
		linear_loop found;
		lead_loop lead;

		if (!room || !find_linear_loop(loop, &found) || !find_effects(&found, &effects) ||
		    !start_lead_loop(&lead, loop, SLICES))
			continue;
		report_rewrite(found.input, "table loop sliced");
		lead.carried.safe_push({ found.state,
					 make_ssa_name(TREE_TYPE(gimple_phi_result(found.state))),
					 NULL_TREE });
		lead.carried[0].next = emit_slices(&lead, &found, effects);
		install_lead_loop(&lead, loop);
		room--;
	}
	return 0;
}
