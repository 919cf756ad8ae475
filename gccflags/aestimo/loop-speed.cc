// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Logs which loops GCC optimises for speed. The rest are neither vectorised nor unrolled, which is
 * most of what an input loses by being left out of training. This is never replayed.
 */

#include "aestimo.h"

static void log_loop(class loop *loop, const char *function, double work)
{
	gimple *last = gsi_stmt(gsi_last_nondebug_bb(loop->header));
	struct choice choice;
	char *position, *name;

	if (!last || !gimple_has_location(last))
		return;
	position = position_name(gimple_block(last), gimple_location(last), "loop");
	name = numbered_name("loop", concat(unit_name(), ":", function, position, NULL));
	choice = { name, gimple_location(last), work };
	journal_record(LOOP_SPEED, &choice, optimize_loop_for_speed_p(loop));
	free(name);
	free(position);
}

void log_loop_speeds(cgraph_node *node)
{
	function *body = DECL_STRUCT_FUNCTION(node->decl);
	auto_vec<double> work;
	basic_block block;
	char *name;

	if (!body || !body->cfg || !loops_for_fn(body) || node->clone_of ||
	    loops_state_satisfies_p(body, LOOPS_NEED_FIXUP))
		return;
	name = function_name_in_log(node->decl);
	push_cfun(body);
	/* Inner loops are choices of their own, so a block counts for its innermost. */
	work.safe_grow_cleared(number_of_loops(body));
	FOR_EACH_BB_FN(block, body)
		work[block->loop_father->num] +=
			times_run(block->count) *
			estimate_num_insns_seq(bb_seq(block), &eni_time_weights);
	for (class loop *loop : loops_list(body, 0))
		log_loop(loop, name, work[loop->num]);
	pop_cfun();
	free(name);
}
