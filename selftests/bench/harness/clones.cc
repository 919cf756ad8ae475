// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * A GCC plugin that puts target_clones on each function named by -fplugin-arg-clones-SYMBOL, as
 * its author would by hand. Editing the source could not reach functions that macros define.
 */
#include <gcc-plugin.h>
#include <plugin-version.h>

#include <tree.h>
#include <stringpool.h>
#include <attribs.h>
#include <cgraph.h>
#include <tree-inline.h>

int plugin_is_GPL_compatible;

static const char *const targets[] = { "default", "arch=x86-64-v3", "arch=x86-64-v4" };

static bool is_named(const plugin_name_args *plugin, tree decl)
{
	for (int i = 0; i < plugin->argc; i++)
		if (id_equal(DECL_ASSEMBLER_NAME(decl), plugin->argv[i].key))
			return true;
	return false;
}

static void add_attribute(tree decl)
{
	tree list = NULL_TREE;

	for (const char *target : targets)
		list = tree_cons(NULL_TREE, build_string(strlen(target) + 1, target), list);
	DECL_ATTRIBUTES(decl) =
		tree_cons(get_identifier("target_clones"), list, DECL_ATTRIBUTES(decl));
	DECL_UNINLINABLE(decl) = 1;
}

static void mark_functions(void *, void *plugin)
{
	cgraph_node *node;

	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
		tree decl = node->decl;

		/* On any other function, the attribute is an error. */
		if (is_named((plugin_name_args *)plugin, decl) && !MAIN_NAME_P(DECL_NAME(decl)) &&
		    !DECL_VIRTUAL_P(decl) && !DECL_DISREGARD_INLINE_LIMITS(decl) &&
		    tree_versionable_function_p(decl))
			add_attribute(decl);
	}
}

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
	if (!plugin_default_version_check(version, &gcc_version))
		return 1;
	register_callback(plugin->base_name, PLUGIN_ALL_IPA_PASSES_START, mark_functions, plugin);
	return 0;
}
