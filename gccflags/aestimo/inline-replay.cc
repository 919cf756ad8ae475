// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Makes the inlining decisions of a log before GCC's inliner runs, which then decides only the
 * calls that the log does not name.
 */

#include "aestimo.h"

/*
 * Inlining copies a callee together with all that was inlined into it, yet the log may decide
 * that copy's calls differently. So every call is inlined from an untouched spare of its callee.
 */
typedef hash_map<tree, cgraph_node *> spare_map;

static bool same_attribute(const char *name, tree a, tree b)
{
	tree in_a = lookup_attribute(name, DECL_ATTRIBUTES(a));
	tree in_b = lookup_attribute(name, DECL_ATTRIBUTES(b));

	return in_a && in_b ? attribute_value_equal(in_a, in_b) : in_a == in_b;
}

/* A log may be stale or edited, and GCC keeps its own test to itself. This one is stricter. */
static bool may_inline(cgraph_edge *call)
{
	cgraph_node *root = call->caller->inlined_to ?: call->caller;
	enum availability availability;
	cgraph_node *callee = call->callee->ultimate_alias_target(&availability, root);
	ipa_fn_summary *summary = ipa_fn_summaries->get(callee);
	tree outer = DECL_FUNCTION_PERSONALITY(root->decl);
	tree inner = DECL_FUNCTION_PERSONALITY(callee->decl);

	return cgraph_inline_failed_type(call->inline_failed) != CIF_FINAL_ERROR &&
	       availability > AVAIL_INTERPOSABLE && summary && summary->inlinable &&
	       !callee->calls_comdat_local && (!outer || !inner || outer == inner) &&
	       opt_for_fn(root->decl, optimize) && !flag_tm && !flag_live_patching &&
	       opts_for_fn(root->decl) == opts_for_fn(callee->decl) &&
	       same_attribute("no_sanitize", root->decl, callee->decl) &&
	       targetm.target_option.can_inline_p(root->decl, callee->decl);
}

static void replay_calls(cgraph_node *caller, const char *caller_name, spare_map *spares)
{
	for (cgraph_edge *call = caller->callees; call; call = call->next_callee) {
		enum decision decision;
		cgraph_node **spare;
		char *name;

		if (!call->inline_failed || !is_inlining_choice(call))
			continue;
		name = surveyed_call_name(caller_name, call);
		decision = journal_recall(INLINING, name);
		spare = spares->get(call->callee->ultimate_alias_target()->decl);
		if (decision == DECIDED_YES && spare && may_inline(call)) {
			call->redirect_callee(*spare);
			inline_call(call, false, NULL, NULL, false);
			replay_calls(call->callee, name, spares);
		} else if (decision == DECIDED_NO &&
			   !DECL_DISREGARD_INLINE_LIMITS(call->callee->decl)) {
			call->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
		}
		free(name);
	}
}

static void replay(void)
{
	auto_vec<cgraph_node *> roots;
	spare_map spares;
	cgraph_node *node;

	FOR_EACH_DEFINED_FUNCTION(node)
		if (surveyed_root_name(node))
			roots.safe_push(node);
	for (cgraph_node *root : roots)
		spares.put(root->decl, root->create_clone(root->decl, root->count, false, vNULL,
							  true, NULL, NULL, NULL));
	for (cgraph_node *root : roots) {
		replay_calls(root, surveyed_root_name(root), &spares);
		/* From scratch: GCC's running totals go wrong when a function is inlined into itself. */
		ipa_update_overall_fn_summary(root);
	}
	for (cgraph_node *root : roots)
		(*spares.get(root->decl))->remove();
}

struct inline_replay_pass : plain_ipa_pass {
	inline_replay_pass() : plain_ipa_pass("aestimo-inline-replay")
	{
	}

	unsigned int execute(function *) override
	{
		replay();
		return TODO_remove_functions;
	}
};

void register_inline_replay(const char *plugin)
{
	insert_pass(plugin, new inline_replay_pass, PASS_POS_INSERT_BEFORE, "inline");
}
