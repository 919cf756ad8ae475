// SPDX-License-Identifier: GPL-3.0-or-later
/* Neighbouring accesses become one, in the place of the last. No other byte is touched. */

#include "pack.h"

static bool is_plain_access(gimple *statement)
{
	poly_int64 offset;

	if (!gimple_assign_single_p(statement) || !gimple_vuse(statement) ||
	    gimple_has_volatile_ops(statement) || gimple_clobber_p(statement))
		return false;

	tree place = place_of(statement), type = TREE_TYPE(place);
	tree base = get_addr_base_and_unit_offset(place, &offset);

	return INTEGRAL_TYPE_P(type) && type_has_mode_precision_p(type) && base &&
	       !contains_abnormal_ssa_name_p(place) &&
	       (TREE_CODE(base) == MEM_REF || VAR_P(base)) &&
	       ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base)));
}

void locate_accesses(pack_graph *graph)
{
	auto_vec<innermost_loop_behavior> origins;
	innermost_loop_behavior address;

	for (scalar_node &node : graph->nodes) {
		unsigned int index = 0;

		if (!is_plain_access(node.statement) ||
		    !locate_access(node.statement, place_of(node.statement), NULL, &address))
			continue;
		while (index < origins.length() && !move_together(&origins[index], &address))
			index++;
		if (index == origins.length())
			origins.safe_push(address);
		node.origin = index + 1;
		node.offset = tree_to_shwi(address.init);
	}
}

static HOST_WIDE_INT size_of(const scalar_node *access)
{
	return int_size_in_bytes(TREE_TYPE(place_of(access->statement)));
}

static bool conflicts(const scalar_node *moved, const scalar_node *passed)
{
	gimple *access = moved->statement, *later = passed->statement;

	if (!gimple_vuse(later))
		return is_gimple_call(later);
	if (passed->origin == moved->origin &&
	    !ranges_maybe_overlap_p(moved->offset, size_of(moved), passed->offset, size_of(passed)))
		return false;
	return stmt_may_clobber_ref_p(later, place_of(access), false) ||
	       (gimple_vdef(access) &&
		(is_gimple_call(later) || ref_maybe_used_by_stmt_p(later, place_of(access))));
}

static bool can_merge(const pack_graph *graph, scalar_node *const *run, unsigned int count)
{
	HOST_WIDE_INT size = size_of(run[0]);
	unsigned int last = 0;

	for (unsigned int i = 0; i < count; i++) {
		if (run[i]->origin != run[0]->origin ||
		    run[i]->offset != run[0]->offset + i * size || size_of(run[i]) != size)
			return false;
		last = MAX(last, gimple_uid(run[i]->statement));
	}
	for (unsigned int i = 0; i < count; i++)
		for (unsigned int at = gimple_uid(run[i]->statement) + 1; at < last; at++)
			if (conflicts(run[i], &graph->nodes[at]))
				return false;
	return true;
}

static int by_address(const void *left, const void *right)
{
	const scalar_node *a = *(scalar_node *const *)left, *b = *(scalar_node *const *)right;

	if (a->origin != b->origin)
		return a->origin < b->origin ? -1 : 1;
	return a->offset != b->offset ? (a->offset < b->offset ? -1 : 1) : (a > b) - (a < b);
}

static void add_store_seed(pack_graph *graph, scalar_node *const *run)
{
	seed *added = new seed();
	lane_values values = {};

	added->last = run[0]->statement;
	for (unsigned int i = 0; i < graph->lanes; i++) {
		values.lane[i] = same_bits(gimple_assign_rhs1(run[i]->statement));
		added->stores.safe_push(run[i]->statement);
		if (gimple_uid(run[i]->statement) > gimple_uid(added->last))
			added->last = run[i]->statement;
		run[i]->replaced = true;
	}
	added->vectors.safe_push(values);
	graph->seeds.safe_push(added);
}

/* GCC merges plain copies and constants well enough. */
static bool stores_a_result(pack_graph *graph, const scalar_node &node)
{
	if (!node.origin || !gimple_vdef(node.statement))
		return false;

	tree value = same_bits(gimple_assign_rhs1(node.statement));
	const scalar_node *source = node_of(graph, value);

	return source && lanes_type(graph->lanes, value) && nr_vector_operands(source->statement);
}

void seed_stores(pack_graph *graph)
{
	auto_vec<scalar_node *> stores;

	for (scalar_node &node : graph->nodes)
		if (stores_a_result(graph, node))
			stores.safe_push(&node);
	stores.qsort(by_address);
	for (unsigned int i = 0; i + graph->lanes <= stores.length(); i++)
		if (can_merge(graph, &stores[i], graph->lanes)) {
			add_store_seed(graph, &stores[i]);
			i += graph->lanes - 1;
		}
}

void order_loads(pack_graph *graph, pack *loads)
{
	auto_vec<scalar_node *> sorted;

	for (unsigned int i = 0; i < loads->size; i++)
		sorted.safe_push(node_of(graph, loads->members.lane[i]));
	sorted.qsort(by_address);
	for (unsigned int i = 0; i < loads->size; i++)
		loads->members.lane[i] = gimple_assign_lhs(sorted[i]->statement);
	for (loads->run = least_bit_hwi(loads->size); loads->run > 1; loads->run /= 2) {
		unsigned int at = 0;

		while (at < loads->size && can_merge(graph, &sorted[at], loads->run))
			at += loads->run;
		if (at == loads->size)
			break;
	}
}

/* It may span several fields, so it is given the alias set that conflicts with all. */
tree merged_place(gimple *const *accesses, unsigned int count, tree type)
{
	tree first = place_of(accesses[0]), alias = reference_alias_ptr_type(first);
	poly_int64 offset;
	tree base = get_addr_base_and_unit_offset(first, &offset);

	for (unsigned int i = 1; i < count; i++)
		if (!alias_ptr_types_compatible_p(alias,
						  reference_alias_ptr_type(place_of(accesses[i]))))
			alias = ptr_type_node;
	if (TREE_CODE(base) == MEM_REF)
		offset += mem_ref_offset(base).force_shwi();
	return build2(MEM_REF, build_aligned_type(type, BITS_PER_UNIT),
		      TREE_CODE(base) == MEM_REF ? unshare_expr(TREE_OPERAND(base, 0)) :
						   build_fold_addr_expr(base),
		      build_int_cst(alias, offset));
}
