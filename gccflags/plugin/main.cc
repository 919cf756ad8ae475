// SPDX-License-Identifier: GPL-3.0-or-later
/* Where the plugin hooks into GCC. */

#include "plugin.h"

#include "plugin-version.h"

SBO_EXPORT int plugin_is_GPL_compatible;

static const pass_data unit_pass_data = {
	SIMPLE_IPA_PASS, "sbo", OPTGROUP_IPA, TV_NONE, 0, 0, 0, 0, 0,
};

/* After the early optimisations, so that all versions share the work and the profile of those. */
struct unit_pass : simple_ipa_opt_pass {
	unit_pass() : simple_ipa_opt_pass(unit_pass_data, g)
	{
	}

	bool gate(function *) override
	{
		return !in_lto_p && !seen_error();
	}

	unsigned int execute(function *) override
	{
		bitmap_obstack_initialize(NULL);
		if (settings.training == TRAIN_COUNT)
			count_unit();
		else
			version_unit();
		bitmap_obstack_release(NULL);
		return 0;
	}
};

static const pass_data fusion_pass_data = {
	GIMPLE_PASS, "sbo_unfuse", OPTGROUP_NONE, TV_NONE, PROP_ssa, 0, 0, 0, 0,
};

struct fusion_pass : gimple_opt_pass {
	fusion_pass() : gimple_opt_pass(fusion_pass_data, g)
	{
	}

	bool gate(function *fn) override
	{
		return has_attribute(fn->decl, ATTRIBUTE_VERSION) &&
		       flag_fp_contract_mode == FP_CONTRACT_OFF;
	}

	unsigned int execute(function *fn) override
	{
		return split_fused_operations(fn);
	}
};

static tree check_multiver(tree *node, tree name, tree, int, bool *ignore)
{
	if (TREE_CODE(*node) != FUNCTION_DECL) {
		warning(OPT_Wattributes, "%qE attribute applies only to functions", name);
		*ignore = true;
	}
	return NULL_TREE;
}

static void add_attributes(void *, void *)
{
	static const attribute_spec multiver = {
		ATTRIBUTE_MULTIVER, 0, 0, true, false, false, false, check_multiver, NULL,
	};

	register_attribute(&multiver);
}

static void before_early_passes(void *, void *)
{
	if (!in_lto_p && !seen_error())
		hold_listed_functions();
}

/*
 * Base gives the warnings that the user knows. The other versions would repeat them,
 * and add those of -O3 to a build that may have -Werror.
 */
static void silence_version(void *, void *)
{
	static bool silenced;
	bool is_version = has_attribute(current_function_decl, ATTRIBUTE_VERSION);

	if (silenced || (is_version && !WARNINGS_INHIBITED))
		WARNINGS_INHIBITED = silenced = is_version;
}

/* in_lto_p is not yet set when a plugin starts. */
static bool is_link_time()
{
	return !strcmp(lang_hooks.name, "GNU GIMPLE");
}

/* A sample in a callee is credited to the version that it finds on the stack. */
static void keep_versions_on_stack(void *gate, void *)
{
	if (current_function_decl && current_pass->name && !strcmp(current_pass->name, "tailc") &&
	    strstr(symbol_of(current_function_decl), SBO_SYMBOL_INFIX))
		*static_cast<bool *>(gate) = false;
}

void insert_before(const char *plugin, opt_pass *pass, const char *next)
{
	register_pass_info position = { pass, next, 1, PASS_POS_INSERT_BEFORE };

	register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, NULL, &position);
}

SBO_EXPORT int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
	const char *name = plugin->base_name;

	if (!sbo_check_gcc(plugin, version, &gcc_version))
		return 1;
	if (!read_settings(plugin->full_name))
		return 0;
	if (settings.given)
		register_callback(name, PLUGIN_INCLUDE_FILE, declare_dependencies,
				  xstrdup(plugin->full_name));
	if (is_link_time())
		register_callback(name, PLUGIN_PASS_EXECUTION, keep_hot_threshold, NULL);
	if (is_link_time() && settings.training == TRAIN_SAMPLE)
		register_callback(name, PLUGIN_OVERRIDE_GATE, keep_versions_on_stack, NULL);
	register_callback(name, PLUGIN_ATTRIBUTES, add_attributes, NULL);
	register_callback(name, PLUGIN_ALL_IPA_PASSES_START, before_early_passes, NULL);
	register_callback(name, PLUGIN_ALL_PASSES_START, silence_version, NULL);
	insert_before(name, new unit_pass, "increase_alignment");
	insert_before(name, new fusion_pass, "widening_mul");
	add_rewrites(name);
	return 0;
}
