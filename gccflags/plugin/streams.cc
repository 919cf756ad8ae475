// SPDX-License-Identifier: GPL-3.0-or-later

#include "streams.h"

#define MAX_ACCESSES 256
/* Bounds on trips, steps and offsets, so that no length can overflow. */
#define MAX_EXTENT ((HOST_WIDE_INT)1 << 30)

static bool add_access(loop_memory *memory, gimple *statement, tree *place, bool writes)
{
	tree base = get_base_address(*place);

	if (!base || !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))) ||
	    (VAR_P(base) && DECL_HARD_REGISTER(base)))
		return false;
	if (TREE_CODE(base) == MEM_REF || (DECL_P(base) && may_be_aliased(base)))
		memory->accesses.safe_push({ statement, place, writes, -1, 0, 0 });
	return TREE_CODE(base) != TARGET_MEM_REF;
}

static bool add_accesses(loop_memory *memory, gimple *statement)
{
	if (gimple_has_side_effects(statement) || stmt_could_throw_p(cfun, statement) ||
	    is_a<gasm *>(statement))
		return gimple_clobber_p(statement);
	if (!gimple_vuse(statement) || gimple_clobber_p(statement))
		return true;
	return gimple_assign_single_p(statement) &&
	       (!gimple_vdef(statement) ||
		add_access(memory, statement, gimple_assign_lhs_ptr(statement), true)) &&
	       (!gimple_assign_load_p(statement) ||
		add_access(memory, statement, gimple_assign_rhs1_ptr(statement), false));
}

bool list_accesses(class loop *loop, loop_memory *memory)
{
	basic_block *blocks = get_loop_body_in_dom_order(loop);
	bool simple = true;

	for (unsigned int i = 0; i < loop->num_nodes; i++)
		for (gimple_stmt_iterator at = gsi_start_nondebug_bb(blocks[i]); !gsi_end_p(at);
		     gsi_next_nondebug(&at))
			simple = simple && add_accesses(memory, gsi_stmt(at));
	free(blocks);
	return simple && memory->accesses.length() <= MAX_ACCESSES;
}

tree &place_of(gimple *access)
{
	return *(gimple_vdef(access) ? gimple_assign_lhs_ptr(access) :
				       gimple_assign_rhs1_ptr(access));
}

bool locate_access(gimple *statement, tree place, class loop *loop, innermost_loop_behavior *found)
{
	HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(place));

	return size > 0 && size < MAX_EXTENT && !may_be_nonaddressable_p(place) &&
	       dr_analyze_innermost(found, place, loop, statement) &&
	       tree_fits_shwi_p(found->init) && absu_hwi(tree_to_shwi(found->init)) < MAX_EXTENT;
}

bool move_together(const innermost_loop_behavior *a, const innermost_loop_behavior *b)
{
	return operand_equal_p(a->base_address, b->base_address) &&
	       operand_equal_p(a->offset, b->offset) && operand_equal_p(a->step, b->step);
}

static bool join_stream(class loop *loop, loop_memory *memory, memory_access *access)
{
	innermost_loop_behavior origin;
	unsigned int index = 0;

	if (!locate_access(access->statement, *access->place, loop, &origin))
		return false;
	access->start = tree_to_shwi(origin.init);
	access->end = access->start + int_size_in_bytes(TREE_TYPE(*access->place));
	while (index < memory->streams.length() &&
	       !move_together(&memory->streams[index].origin, &origin))
		index++;
	if (index == memory->streams.length())
		memory->streams.safe_push({ origin, access->start, access->end, false });

	stream *joined = &memory->streams[index];

	joined->start = MIN(joined->start, access->start);
	joined->end = MAX(joined->end, access->end);
	joined->written |= access->writes;
	access->stream = (int)index;
	return true;
}

bool find_streams(class loop *loop, loop_memory *memory)
{
	for (memory_access &access : memory->accesses)
		if (!join_stream(loop, memory, &access) && access.writes)
			return false;
	return true;
}

static tree as_size(tree value)
{
	return fold_convert(sizetype, value);
}

struct byte_range {
	tree low, length;
};

/* Adds the bits of its stride to @factors, so that one comparison can bound them all. */
static byte_range range_of(const stream *flow, tree latch_runs, tree *factors)
{
	tree step = flow->origin.step;
	tree backward = fold_build2(MIN_EXPR, ssizetype, step, ssize_int(0));
	tree stride = fold_build1(ABSU_EXPR, sizetype, step);
	tree first = size_binop(
		PLUS_EXPR, as_size(flow->origin.base_address),
		size_binop(PLUS_EXPR, as_size(flow->origin.offset), size_int(flow->start)));

	*factors = size_binop(BIT_IOR_EXPR, *factors, stride);
	return { size_binop(PLUS_EXPR, first, size_binop(MULT_EXPR, as_size(backward), latch_runs)),
		 size_binop(PLUS_EXPR, size_int(flow->end - flow->start),
			    size_binop(MULT_EXPR, stride, latch_runs)) };
}

/* They overlap if the last byte of one is less than both lengths past the start of the other. */
static tree are_apart(const byte_range &a, const byte_range &b)
{
	tree reach = size_binop(MINUS_EXPR, a.length, size_one_node);

	return fold_build2(GE_EXPR, boolean_type_node,
			   size_binop(MINUS_EXPR, size_binop(PLUS_EXPR, a.low, reach), b.low),
			   size_binop(PLUS_EXPR, reach, b.length));
}

bool require_disjoint(class loop *loop, const loop_memory *memory, vec<tree> *conditions)
{
	const vec<stream> &streams = memory->streams;
	tree latch_runs = bound_latch_runs(loop, conditions), factors = latch_runs;
	auto_vec<byte_range> ranges;

	if (!latch_runs)
		return false;
	for (const stream &flow : streams)
		ranges.safe_push(range_of(&flow, latch_runs, &factors));
	conditions->safe_push(
		fold_build2(LT_EXPR, boolean_type_node, factors, size_int(MAX_EXTENT)));
	for (unsigned int i = 0; i < streams.length(); i++)
		for (unsigned int j = 0; streams[i].written && j < streams.length(); j++)
			if (j > i || !streams[j].written)
				conditions->safe_push(are_apart(ranges[i], ranges[j]));
	return true;
}
