// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Where a function's counters are. Training and the build that uses its profile must
 * agree on this, so a change here needs a new SBO_PROFILE_FORMAT.
 */

#include "plugin.h"

void list_sites(function *fn, vec<site> *sites)
{
	basic_block block;
	edge_iterator at;
	edge out;

	sites->safe_push({ ENTRY_BLOCK_PTR_FOR_FN(fn), NULL });
	FOR_EACH_BB_FN(block, fn) {
		sites->safe_push({ block, NULL });
		/* Any other edge runs as often as the block at one of its ends. */
		FOR_EACH_EDGE(out, at, block->succs)
			if (EDGE_CRITICAL_P(out) && !(out->flags & EDGE_COMPLEX))
				sites->safe_push({ NULL, out });
	}
}

/* Names, constants and line numbers stay out, so that most edits elsewhere keep a profile. */
uint32_t checksum_of(function *fn)
{
	auto_vec<unsigned int> position;
	unsigned int blocks = 0, sum = 0;
	basic_block block;
	edge_iterator next;
	edge out;

	position.safe_grow_cleared(last_basic_block_for_fn(fn));
	FOR_EACH_BB_FN(block, fn)
		position[block->index] = ++blocks;
	FOR_EACH_BB_FN(block, fn) {
		for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(block);
		     !gsi_end_p(at); gsi_next_nondebug(&at)) {
			const gimple *statement = gsi_stmt(at);

			sum = crc32_unsigned(sum, gimple_code(statement));
			if (is_gimple_assign(statement))
				sum = crc32_unsigned(sum, gimple_assign_rhs_code(statement));
			else if (gimple_code(statement) == GIMPLE_COND)
				sum = crc32_unsigned(sum, gimple_cond_code(statement));
		}
		FOR_EACH_EDGE(out, next, block->succs)
			sum = crc32_unsigned(sum, position[out->dest->index]);
	}
	return sum;
}
