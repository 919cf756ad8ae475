// SPDX-License-Identifier: GPL-3.0-or-later
/* Logs what the interprocedural inliner did. The early inliner runs before a profile is read. */

#include "aestimo.h"

static void log_calls(cgraph_node *caller, const char *caller_name)
{
	for (cgraph_edge *call = caller->callees; call; call = call->next_callee) {
		struct choice choice;
		char *name;

		if (!is_inlining_choice(call))
			continue;
		/* Identical-code folding can give two calls in one macro the same callee. */
		name = numbered_name("call", surveyed_call_name(caller_name, call));
		choice = { name, gimple_location(call->call_stmt), surveyed_work(call) };
		journal_record(INLINING, &choice, !call->inline_failed);
		if (!call->inline_failed)
			log_calls(call->callee, name);
		free(name);
	}
}

struct inline_log_pass : plain_ipa_pass {
	inline_log_pass() : plain_ipa_pass("aestimo-inline-log")
	{
	}

	unsigned int execute(function *) override
	{
		cgraph_node *node;

		FOR_EACH_DEFINED_FUNCTION(node)
			if (surveyed_root_name(node))
				log_calls(node, surveyed_root_name(node));
		return 0;
	}
};

void register_inline_log(const char *plugin)
{
	insert_pass(plugin, new inline_log_pass, PASS_POS_INSERT_AFTER, "inline");
}
