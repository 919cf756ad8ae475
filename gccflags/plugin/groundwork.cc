// SPDX-License-Identifier: GPL-3.0-or-later
/* Code whose calls are too short for a trampoline gets the plan's guide profile in place. */

#include "plugin.h"

void find_guided(hazards *found, guided_list *guided)
{
	cgraph_node *node;
	bool stale;

	if (!settings.plan.guide)
		return;
	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
		const sbo_profile_function *profile =
			find_profile(node, settings.plan.guide, &stale);

		/* GCC will not inline a function that must be inlined if their options differ. */
		if (profile && !DECL_DISREGARD_INLINE_LIMITS(node->decl) &&
		    !why_not_copy(node, found))
			guided->safe_push({ node, profile });
	}
}

static bool make_guided_recipe(recipe *options)
{
	sbo_plan_version profile_alone = {};

	profile_alone.profile = settings.plan.guide;
	return make_recipe(&profile_alone, options);
}

cgraph_node *copy_guided(const guided_list &guided, cgraph_node *from, const char *symbol)
{
	recipe options;

	for (const auto &entry : guided)
		if (entry.first == from && make_guided_recipe(&options))
			return copy_with_profile(from, symbol, &options, entry.second,
						 hottest_for_guide());
	return NULL;
}

void guide_functions(const guided_list &guided, const vec<root> &roots)
{
	node_set trampolines;
	recipe options;

	if (guided.is_empty() || !make_guided_recipe(&options))
		return;
	for (const root &function : roots)
		trampolines.add(function.node);
	for (const auto &entry : guided)
		if (!trampolines.contains(entry.first))
			guide_in_place(entry.first, &options, entry.second);
}
