// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Rewrites are passes that GCC lacks, because they lose about as often as they win. Each
 * runs only in a version whose presets name it, where a loss means that it is not chosen.
 */

#include "plugin.h"

bool wants_rewrite(function *fn, unsigned int rewrites)
{
	tree wanted = lookup_attribute(ATTRIBUTE_VERSION, DECL_ATTRIBUTES(fn->decl));

	return wanted && (tree_to_uhwi(TREE_VALUE(TREE_VALUE(wanted))) & rewrites);
}

struct rewrite_pass : gimple_opt_pass {
	unsigned int rewrite;
	unsigned int (*run)();

	rewrite_pass(const char *title, unsigned int which, unsigned int (*work)())
		: gimple_opt_pass(
			  { GIMPLE_PASS, title, OPTGROUP_LOOP, TV_NONE, PROP_ssa, 0, 0, 0, 0 }, g),
		  rewrite(which), run(work)
	{
	}

	/* Where any statement may throw or return twice, none can be moved. */
	bool gate(function *fn) override
	{
		return wants_rewrite(fn, rewrite) && !fn->can_throw_non_call_exceptions &&
		       !fn->calls_setjmp && !fn->has_nonlocal_label && !flag_trapv &&
		       !flag_sanitize;
	}

	unsigned int execute(function *) override
	{
		return run();
	}
};

void add_rewrites(const char *plugin)
{
	insert_before(plugin, new rewrite_pass("sbo_unroll", SBO_REWRITE_PACK, unroll_for_packing),
		      "cunrolli");
	/* GCC has by now found the minima and maxima, and has not yet copied any branch's arms. */
	insert_before(plugin,
		      new rewrite_pass("sbo_select", SBO_REWRITE_SELECT | SBO_REWRITE_DIVERT,
				       select_values),
		      "sra");
	/* Loops are rotated, and sums still have the shape that their author gave them. */
	insert_before(
		plugin,
		new rewrite_pass("sbo_disjoint", SBO_REWRITE_DISJOINT, version_disjoint_loops),
		"reassoc");
	insert_before(plugin, new rewrite_pass("sbo_narrow", SBO_REWRITE_NARROW, narrow_sums),
		      "reassoc");
	insert_before(plugin, new rewrite_pass("sbo_pack", SBO_REWRITE_PACK, pack_blocks),
		      "reassoc");
	/* The vectoriser has taken what it can, and a value from the last iteration is in a PHI. */
	insert_before(plugin, new rewrite_pass("sbo_scan", SBO_REWRITE_SCAN, scan_loops),
		      "cunroll");
	insert_before(plugin, new rewrite_pass("sbo_slice", SBO_REWRITE_SLICE, slice_loops),
		      "cunroll");
}

void report_rewrite(gimple *statement, const char *what)
{
	if (dump_enabled_p())
		dump_printf_loc(MSG_OPTIMIZED_LOCATIONS, statement, "sbo: %s\n", what);
}
