// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Looks at the call graph before the inliner changes it: fixes the names of its functions and
 * calls, and notes what each function costs.
 */

#include "aestimo.h"

/* By cgraph_node::get_uid() + 1, since a table cannot hold 0. */
static hash_map<int_hash<int, 0, -1>, char *> root_names;
/* Inlined copies share their statements and declaration with the original. */
static hash_map<gimple *, char *> call_suffixes;
static hash_map<tree, double> call_costs;

double times_run(profile_count count)
{
	return count.ipa().nonzero_p() ? (double)count.ipa().to_gcov_type() : 0;
}

static void number_calls(cgraph_node *node)
{
	function *body = DECL_STRUCT_FUNCTION(node->decl);
	basic_block block;
	char scope[32];

	if (!body || !body->cfg)
		return;
	sprintf(scope, "%d", node->get_uid());
	FOR_EACH_BB_FN(block, body) {
		for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
			gimple *call = gsi_stmt(at);
			char *name;
			size_t length;

			if (!is_gimple_call(call) || gimple_call_internal_p(call))
				continue;
			name = call_position_name(gimple_block(call), gimple_location(call),
						  gimple_call_fndecl(call));
			length = strlen(name);
			name = numbered_name(scope, name);
			call_suffixes.put(call, xstrdup(name + length));
			free(name);
		}
	}
}

static void survey(void)
{
	cgraph_node *node;
	double total = 0;

	FOR_EACH_FUNCTION(node) {
		ipa_fn_summary *summary = ipa_fn_summaries->get(node);
		char *name;

		number_calls(node);
		log_loop_speeds(node);
		if (!node->definition || node->alias || node->thunk || !summary)
			continue;
		name = numbered_name("function", function_name_in_log(node->decl));
		root_names.put(node->get_uid() + 1, concat(unit_name(), ":", name, NULL));
		free(name);
		call_costs.put(node->decl, summary->time.to_double());
		total += times_run(node->count) * summary->time.to_double();
	}
	journal_record_total(total);
}

/* Returns NULL for an inlined copy, and for whatever has no body of its own. */
const char *surveyed_root_name(cgraph_node *root)
{
	char **name = root->inlined_to ? NULL : root_names.get(root->get_uid() + 1);

	return name ? *name : NULL;
}

char *surveyed_call_name(const char *caller_name, cgraph_edge *call)
{
	gimple *statement = call->call_stmt;
	char *position = call_position_name(gimple_block(statement), gimple_location(statement),
					    call->callee->ultimate_alias_target()->decl);
	char *name = concat(caller_name, position, *call_suffixes.get(statement), NULL);

	free(position);
	return name;
}

double surveyed_work(cgraph_edge *call)
{
	double *cost = call_costs.get(call->callee->ultimate_alias_target()->decl);

	return cost ? *cost * times_run(call->count) : 0;
}

/* There is nothing to choose where the language or an attribute has settled it. */
bool is_inlining_choice(cgraph_edge *call)
{
	tree callee = call->callee->ultimate_alias_target()->decl;

	return call->call_stmt && call_suffixes.get(call->call_stmt) && call_costs.get(callee) &&
	       !DECL_UNINLINABLE(callee);
}

struct survey_pass : plain_ipa_pass {
	survey_pass() : plain_ipa_pass("aestimo-survey")
	{
	}

	unsigned int execute(function *) override
	{
		if (ipa_fn_summaries)
			survey();
		return 0;
	}
};

void register_survey(const char *plugin)
{
	insert_pass(plugin, new survey_pass, PASS_POS_INSERT_BEFORE, "inline");
}
