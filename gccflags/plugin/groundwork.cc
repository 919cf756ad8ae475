// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * What a plan does for code whose calls are too short for a trampoline: it gets its profile in
 * place, and link-time optimisation, so that it can be inlined into the versions that call it.
 */

#include "plugin.h"

static bool lto_is_ours;

/* in_lto_p is not yet set when a plugin starts. */
bool is_link_time()
{
	return !strcmp(lang_hooks.name, "GNU GIMPLE");
}

void enable_lto()
{
	if (is_link_time() || flag_generate_lto || !main_input_filename || dwarf_split_debug_info)
		return;
	sbo_for_each(file, &settings.plan.lto_files)
		lto_is_ours |= is_this_unit(*file);
	if (!lto_is_ours)
		return;
	flag_lto = "";
	flag_generate_lto = 1;
	/* With its machine code too, an object suits any linker, and can be shipped. */
	flag_fat_lto_objects = settings.training != TRAIN_SAMPLE;
}

/* Debugging information has already been laid out for LTO, and must be finished that way. */
static void restore_lto_flag(void *, void *)
{
	flag_generate_lto = 1;
}

void disable_unsafe_lto()
{
	if (!lto_is_ours)
		return;
	/*
	 * Top-level assembly may name symbols that LTO would move or rename. And where GCC may
	 * fuse or reassociate floating point, what it inlines changes the results.
	 */
	if (symtab->first_asm_symbol() || has_loose_arithmetic()) {
		flag_generate_lto = 0;
		flag_fat_lto_objects = 1;
		register_callback("sbo", PLUGIN_ALL_IPA_PASSES_END, restore_lto_flag, NULL);
	}
}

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
