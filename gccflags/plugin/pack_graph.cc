// SPDX-License-Identifier: GPL-3.0-or-later
/* Finds a block's seeds, and forms packs level by level back from them. */

#include "pack.h"

#define MAX_DEPTH 256
/* A pack must fill at least one lane in this many. */
#define SPARSEST_PACK 4
/* Terms of a sum that fill this many quarters of a vector are padded with zeroes. */
#define FULL_QUARTERS 3

tree same_bits(tree value)
{
	while (TREE_CODE(value) == SSA_NAME) {
		gassign *source = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value));

		if (!source || !CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(source)))
			break;

		tree from = gimple_assign_rhs1(source);

		if (!is_whole_integer(TREE_TYPE(from)) ||
		    TYPE_PRECISION(TREE_TYPE(from)) != TYPE_PRECISION(TREE_TYPE(value)) ||
		    TREE_CODE(from) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(from))
			break;
		value = from;
	}
	return value;
}

scalar_node *node_of(pack_graph *graph, tree value)
{
	gimple *source = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : NULL;

	if (!source || gimple_bb(source) != graph->block || is_a<gphi *>(source))
		return NULL;
	return &graph->nodes[gimple_uid(source)];
}

static bool is_packable(const pack_graph *graph, const scalar_node *node)
{
	gimple *statement = node->statement;

	return (node->origin || nr_vector_operands(statement)) &&
	       lanes_type(graph->lanes, gimple_assign_lhs(statement)) &&
	       lanes_type(graph->lanes, gimple_assign_rhs1(statement));
}

/* Sums and differences share a pack, as do loads from any address. */
static tree_code family_of(const scalar_node *node)
{
	tree_code code = gimple_assign_rhs_code(node->statement);

	if (node->origin)
		return MEM_REF;
	return code == MINUS_EXPR ? PLUS_EXPR : CONVERT_EXPR_CODE_P(code) ? NOP_EXPR : code;
}

static bool are_alike(const scalar_node *a, const scalar_node *b)
{
	tree left = TREE_TYPE(gimple_assign_rhs1(a->statement));
	tree right = TREE_TYPE(gimple_assign_rhs1(b->statement));
	tree_code family = family_of(a);

	if (family != family_of(b) || TYPE_PRECISION(left) != TYPE_PRECISION(right) ||
	    TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(a->statement))) !=
		    TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(b->statement))))
		return false;
	if (depends_on_sign(a->statement) && TYPE_UNSIGNED(left) != TYPE_UNSIGNED(right))
		return false;
	return gimple_num_ops(a->statement) == nr_vector_operands(a->statement) + 1 || a->origin ||
	       tree_int_cst_equal(gimple_assign_rhs2(a->statement),
				  gimple_assign_rhs2(b->statement));
}

/* Values from outside the block, then its own in order, then constants. */
static unsigned int rank_of(pack_graph *graph, tree value)
{
	const scalar_node *node = node_of(graph, value);

	return node ? gimple_uid(node->statement) + 1 : CONSTANT_CLASS_P(value) ? UINT_MAX : 0;
}

/* GCC orders commutative operands by chance. The order of the source is alike in every lane. */
static tree operand_of(pack_graph *graph, gimple *statement, unsigned int operand)
{
	if (nr_vector_operands(statement) == 2 &&
	    commutative_tree_code(gimple_assign_rhs_code(statement)) &&
	    rank_of(graph, same_bits(gimple_assign_rhs1(statement))) >
		    rank_of(graph, same_bits(gimple_assign_rhs2(statement))))
		operand = !operand;
	return same_bits(gimple_op(statement, operand + 1));
}

lane_values operands_of(pack_graph *graph, const pack *group, unsigned int operand)
{
	lane_values values = {};

	for (unsigned int i = 0; i < graph->lanes; i++)
		values.lane[i] = operand_of(
			graph, SSA_NAME_DEF_STMT(group->members.lane[i % group->size]), operand);
	return values;
}

static void deepen(pack_graph *graph, tree value, unsigned int depth)
{
	if (scalar_node *node = node_of(graph, value))
		node->depth = MAX(node->depth, depth);
}

/* Lists a sum's terms, and the additions that nothing but the sum uses. */
static void take_apart(pack_graph *graph, gimple *sum, vec<tree> *terms, vec<scalar_node *> *inner)
{
	auto_vec<tree> pending;

	pending.safe_push(gimple_assign_rhs1(sum));
	pending.safe_push(gimple_assign_rhs2(sum));
	while (!pending.is_empty()) {
		tree term = pending.pop();
		scalar_node *node = node_of(graph, term);

		if (!node || !has_single_use(term) || nr_vector_operands(node->statement) != 2 ||
		    gimple_assign_rhs_code(node->statement) != PLUS_EXPR) {
			terms->safe_push(same_bits(term));
			continue;
		}
		inner->safe_push(node);
		pending.safe_push(gimple_assign_rhs1(node->statement));
		pending.safe_push(gimple_assign_rhs2(node->statement));
	}
}

static int by_position(const void *left, const void *right)
{
	unsigned int a = gimple_uid(SSA_NAME_DEF_STMT(*(const tree *)left));
	unsigned int b = gimple_uid(SSA_NAME_DEF_STMT(*(const tree *)right));

	return (a > b) - (a < b);
}

static void split_terms(pack_graph *graph, const vec<tree> &terms, seed *sum)
{
	auto_vec<tree> packable;

	for (tree term : terms) {
		const scalar_node *node = node_of(graph, term);

		(node && is_packable(graph, node) ? packable : sum->other_terms).safe_push(term);
	}
	packable.qsort(by_position);
	for (unsigned int first = 0; first < packable.length(); first++) {
		tree leader = packable[first];
		lane_values values = {};
		unsigned int size = 0;

		for (unsigned int i = first; leader && i < packable.length() && size < graph->lanes;
		     i++)
			if (packable[i] &&
			    are_alike(node_of(graph, leader), node_of(graph, packable[i])))
				std::swap(values.lane[size++], packable[i]);
		if (size * 4 < graph->lanes * FULL_QUARTERS) {
			while (size)
				sum->other_terms.safe_push(values.lane[--size]);
			continue;
		}
		while (size < graph->lanes)
			values.lane[size++] = build_zero_cst(TREE_TYPE(leader));
		sum->vectors.safe_push(values);
	}
}

static void deepen_seed(pack_graph *graph, const seed *start)
{
	for (const lane_values &values : start->vectors)
		for (unsigned int i = 0; i < graph->lanes; i++)
			deepen(graph, values.lane[i], 1);
}

/* Adds the additions that it has looked at to @seen, so that a long chain is walked once. */
static void try_sum(pack_graph *graph, scalar_node *root, hash_set<scalar_node *> *seen)
{
	auto_vec<scalar_node *> inner;
	auto_vec<tree> terms;
	seed *sum = new seed();

	take_apart(graph, root->statement, &terms, &inner);
	split_terms(graph, terms, sum);
	for (scalar_node *node : inner) {
		seen->add(node);
		node->replaced = !sum->vectors.is_empty();
	}
	if (sum->vectors.is_empty()) {
		delete sum;
		return;
	}
	root->replaced = true;
	sum->last = root->statement;
	deepen_seed(graph, sum);
	graph->seeds.safe_push(sum);
}

/* A sum is a seed only where no other seed needs it in a lane. */
static void find_depths(pack_graph *graph)
{
	hash_set<scalar_node *> seen;

	for (const seed *start : graph->seeds)
		deepen_seed(graph, start);
	for (unsigned int i = graph->nodes.length(); i--;) {
		scalar_node *node = &graph->nodes[i];

		if (!nr_vector_operands(node->statement) || !is_packable(graph, node))
			continue;
		if (node->depth)
			for (unsigned int j = 0; j < nr_vector_operands(node->statement); j++)
				deepen(graph, operand_of(graph, node->statement, j),
				       node->depth + 1);
		else if (gimple_assign_rhs_code(node->statement) == PLUS_EXPR &&
			 !seen.contains(node))
			try_sum(graph, node, &seen);
	}
}

static bool awaits_pack(const pack_graph *graph, const scalar_node *node, unsigned int depth)
{
	return node && node->depth == depth && !node->pack && !node->replaced &&
	       is_packable(graph, node);
}

/* The two operands of a butterfly are each half of one pack, so part-filled packs are merged. */
static void add_bundle(pack_graph *graph, const pack &bundle, vec<pack> *level)
{
	for (pack &open : *level) {
		if (open.size + bundle.size > graph->lanes ||
		    !are_alike(node_of(graph, open.members.lane[0]),
			       node_of(graph, bundle.members.lane[0])))
			continue;
		for (unsigned int i = 0; i < bundle.size; i++)
			open.members.lane[open.size++] = bundle.members.lane[i];
		open.merged = true;
		return;
	}
	level->safe_push(bundle);
}

static void bundle_values(pack_graph *graph, const lane_values &wanted, unsigned int depth,
			  vec<pack> *level)
{
	for (unsigned int first = 0; first < graph->lanes; first++) {
		const scalar_node *leader = node_of(graph, wanted.lane[first]);
		pack bundle = {};

		if (!awaits_pack(graph, leader, depth))
			continue;
		for (unsigned int i = first; i < graph->lanes; i++) {
			scalar_node *node = node_of(graph, wanted.lane[i]);

			if (awaits_pack(graph, node, depth) && are_alike(leader, node)) {
				bundle.members.lane[bundle.size++] = wanted.lane[i];
				node->pack = UINT_MAX;
			}
		}
		add_bundle(graph, bundle, level);
	}
}

static bool feeds_butterflies(const pack *group)
{
	for (unsigned int i = 0; i < group->size; i++)
		if (has_single_use(group->members.lane[i]))
			return false;
	return true;
}

/*
 * Deals the members of like packs out again, in the order of the source. A transform then turns
 * from columns to rows between its passes, and not as it loads, a byte or two at a time.
 */
static void regroup(pack_graph *graph, vec<pack> *level)
{
	const scalar_node *leader = node_of(graph, (*level)[0].members.lane[0]);
	auto_vec<pack *> groups;
	auto_vec<tree> members;

	for (unsigned int i = 0; i < level->length(); i++) {
		pack *group = &(*level)[i];

		if (!feeds_butterflies(group) ||
		    !are_alike(leader, node_of(graph, group->members.lane[0])))
			continue;
		groups.safe_push(group);
		for (unsigned int lane = 0; lane < group->size; lane++)
			members.safe_push(group->members.lane[lane]);
	}
	members.qsort(by_position);
	for (unsigned int i = groups.length(); i--;)
		for (unsigned int lane = groups[i]->size; lane--;)
			groups[i]->members.lane[lane] = members.pop();
}

static void close_pack(pack_graph *graph, pack *group, vec<lane_values> *wanted)
{
	const scalar_node *first = node_of(graph, group->members.lane[0]);

	if (first->origin)
		order_loads(graph, group);
	else if (group->merged)
		qsort(group->members.lane, group->size, sizeof(tree), by_position);

	bool kept =
		group->size > 1 && group->size * SPARSEST_PACK >= graph->lanes && group->run != 1;

	if (kept)
		graph->packs.safe_push(*group);
	for (unsigned int i = 0; i < group->size; i++) {
		scalar_node *node = node_of(graph, group->members.lane[i]);

		node->pack = kept ? graph->packs.length() : 0;
		node->lane = i;
	}
	for (unsigned int i = 0; kept && i < nr_vector_operands(first->statement); i++)
		wanted->safe_push(operands_of(graph, group, i));
}

/* Returns b - a, if @value is a - b and the block has computed both, in that order. */
static tree earlier_opposite(pack_graph *graph, tree value)
{
	const scalar_node *node = node_of(graph, value);
	imm_use_iterator uses;
	use_operand_p use;

	if (!node || !nr_vector_operands(node->statement) ||
	    gimple_assign_rhs_code(node->statement) != MINUS_EXPR)
		return NULL_TREE;

	tree a = gimple_assign_rhs1(node->statement), b = gimple_assign_rhs2(node->statement);

	if (TREE_CODE(a) != SSA_NAME)
		return NULL_TREE;
	FOR_EACH_IMM_USE_FAST(use, uses, a) {
		gimple *user = USE_STMT(use);

		if (gimple_bb(user) == graph->block && nr_vector_operands(user) &&
		    gimple_assign_rhs_code(user) == MINUS_EXPR && gimple_assign_rhs1(user) == b &&
		    gimple_assign_rhs2(user) == a && gimple_uid(user) < gimple_uid(node->statement))
			return gimple_assign_lhs(user);
	}
	return NULL_TREE;
}

/* GCC turns x - (b - a) into x + (a - b), which gives a butterfly a wing too many. */
static void restore_difference(pack_graph *graph, gimple *sum)
{
	if (!nr_vector_operands(sum) || gimple_assign_rhs_code(sum) != PLUS_EXPR ||
	    !is_whole_integer(TREE_TYPE(gimple_assign_lhs(sum))))
		return;
	for (unsigned int side = 0; side < 2; side++) {
		tree opposite = earlier_opposite(graph, gimple_op(sum, 1 + side));

		if (!opposite)
			continue;
		gimple_assign_set_rhs1(sum, gimple_op(sum, 2 - side));
		gimple_assign_set_rhs2(sum, opposite);
		gimple_assign_set_rhs_code(sum, MINUS_EXPR);
		update_stmt(sum);
		return;
	}
}

void build_pack_graph(pack_graph *graph)
{
	auto_vec<lane_values> wanted;
	unsigned int deepest = 0;

	for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(graph->block);
	     !gsi_end_p(at); gsi_next_nondebug(&at)) {
		scalar_node node = {};

		node.statement = gsi_stmt(at);
		gimple_set_uid(node.statement, graph->nodes.length());
		graph->nodes.safe_push(node);
	}
	for (const scalar_node &node : graph->nodes)
		restore_difference(graph, node.statement);
	locate_accesses(graph);
	seed_stores(graph);
	find_depths(graph);
	for (const seed *start : graph->seeds)
		wanted.safe_splice(start->vectors);
	for (const scalar_node &node : graph->nodes)
		deepest = MAX(deepest, node.depth);
	for (unsigned int depth = 1; depth <= MIN(deepest, MAX_DEPTH); depth++) {
		auto_vec<pack> level;

		for (const lane_values &values : wanted)
			bundle_values(graph, values, depth, &level);
		if (graph->in_source_order && !level.is_empty())
			regroup(graph, &level);
		for (pack &group : level)
			close_pack(graph, &group, &wanted);
	}
}
