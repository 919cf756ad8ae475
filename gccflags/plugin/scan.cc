// SPDX-License-Identifier: GPL-3.0-or-later
/* Finds the loops that suit a scan, and puts a vector loop in front of each. */

#include "scan.h"

/* What the scalar loop spends waiting in each iteration, at least. */
#define RECURRENCE_COST 40

static bool add_link(recurrence *found, gimple *link, tree x)
{
	tree_code code = gimple_assign_rhs_code(link);

	found->chain.safe_push(link);
	if (!is_whole_integer(TREE_TYPE(gimple_assign_lhs(link))) ||
	    element_precision(gimple_assign_lhs(link)) != element_precision(x))
		return false;
	if (code != MIN_EXPR && code != MAX_EXPR)
		return code == SSA_NAME || code == NOP_EXPR || code == PLUS_EXPR ||
		       (code == MINUS_EXPR && gimple_assign_rhs1(link) == x);
	if (!found->limit)
		found->limit = link;
	return gimple_assign_rhs_code(found->limit) == code;
}

static bool find_chain(recurrence *found, gphi *phi)
{
	tree x = gimple_phi_result(phi);
	auto_vec<tree> path;
	hash_map<tree, tree> parents;

	parents.put(x, NULL_TREE);
	for (gimple_stmt_iterator at = gsi_start_bb(gimple_bb(phi)); !gsi_end_p(at);
	     gsi_next(&at)) {
		gimple *statement = gsi_stmt(at);

		for (unsigned int i = 1; is_gimple_assign(statement) && !gimple_vuse(statement) &&
					 i < gimple_num_ops(statement);
		     i++)
			if (parents.get(gimple_op(statement, i)))
				parents.put(gimple_assign_lhs(statement), gimple_op(statement, i));
	}
	for (tree value = next_value(phi); value != x && parents.get(value);
	     value = *parents.get(value))
		path.safe_push(value);
	found->carried = phi;
	found->limit = NULL;
	found->chain.truncate(0);
	for (; !path.is_empty(); x = path.pop())
		if (!add_link(found, SSA_NAME_DEF_STMT(path.last()), x))
			return false;
	return !found->chain.is_empty();
}

/* All of a vector's loads come before its stores. */
static bool can_pass(const recurrence *found, data_reference_p store, data_reference_p other)
{
	if (!move_together(&DR_INNERMOST(store), &DR_INNERMOST(other)))
		return !dr_may_alias_p(store, other, found->loop);
	if (tree_int_cst_equal(DR_INIT(store), DR_INIT(other)))
		return DR_IS_WRITE(other) ||
		       gimple_uid(DR_STMT(other)) < gimple_uid(DR_STMT(store));
	return DR_IS_READ(other) &&
	       wi::to_offset(DR_INIT(other)) >=
		       wi::to_offset(DR_INIT(store)) + wi::to_offset(DR_STEP(store));
}

static bool find_accesses(recurrence *found)
{
	class loop *loop = found->loop;
	innermost_loop_behavior address;
	bool stores = false;

	for (gimple_stmt_iterator at = gsi_start_bb(loop->header); !gsi_end_p(at); gsi_next(&at)) {
		gimple *access = gsi_stmt(at);

		if (!gimple_vuse(access))
			continue;
		if (!walks_an_array(loop, access, &address))
			return false;
		gimple_set_uid(access, found->accesses.length());
		found->accesses.safe_push(create_data_ref(loop_preheader_edge(loop), loop,
							  place_of(access), access,
							  !gimple_vdef(access), false));
	}
	for (data_reference_p store : found->accesses) {
		stores |= DR_IS_WRITE(store);
		for (data_reference_p other : found->accesses)
			if (DR_IS_WRITE(store) && other != store && !can_pass(found, store, other))
				return false;
	}
	return stores;
}

static bool find_recurrence(recurrence *found)
{
	if (!can_be_led(found->loop))
		return false;
	list_carried(found->loop, &found->phis);
	for (gphi *phi : found->phis)
		if (find_chain(found, phi))
			return find_accesses(found);
	return false;
}

static bool try_scan(const recurrence *found, unsigned int lanes)
{
	scan_code code;

	for (gphi *phi : found->phis)
		if (!lanes_type(lanes, gimple_phi_result(phi)))
			return false;
	if (!start_lead_loop(&code, found->loop, lanes))
		return false;
	for (gphi *phi : found->phis)
		code.carried.safe_push({ phi,
					 make_ssa_name(lanes_type(lanes, gimple_phi_result(phi))),
					 NULL_TREE });
	if (!emit_scan(found, &code) || code.compute.cost >= (int)lanes * RECURRENCE_COST) {
		discard_lead_loop(&code);
		return false;
	}
	report_rewrite(found->chain[0], "recurrence vectorised");
	install_lead_loop(&code, found->loop);
	return true;
}

unsigned int scan_loops()
{
	unsigned int room = MAX_LEAD_LOOPS;

	for (class loop *loop : loops_list(cfun, LI_ONLY_INNERMOST)) {
		unsigned int lanes = MAX_LANES;
		recurrence found;

		found.loop = loop;
		if (room && find_recurrence(&found)) {
			while (lanes >= MIN_LANES && !try_scan(&found, lanes))
				lanes /= 2;
			room -= lanes >= MIN_LANES;
		}
		for (data_reference_p access : found.accesses)
			free_data_ref(access);
	}
	return 0;
}
