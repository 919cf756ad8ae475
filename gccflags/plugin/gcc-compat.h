/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's headers in the order they need, and whatever differs between its releases. */
#ifndef SBO_GCC_COMPAT_H
#define SBO_GCC_COMPAT_H

#include <math.h>

#define INCLUDE_MEMORY
#include "gcc-plugin.h"
#include "bversion.h"
#include "backend.h"
#include "target.h"
#include "rtl.h"
#include "tree.h"
#include "gimple.h"
#include "cfghooks.h"
#include "tree-pass.h"
#include "memmodel.h"
#include "ssa.h"
#include "cgraph.h"
#include "diagnostic.h"
#include "alias.h"
#include "fold-const.h"
#include "stor-layout.h"
#include "varasm.h"
#include "calls.h"
#include "attribs.h"
#include "context.h"
#include "cfganal.h"
#include "cfgloop.h"
#include "gimple-iterator.h"
#include "gimple-fold.h"
#include "gimple-pretty-print.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "internal-fn.h"
#include "langhooks.h"
#include "opts.h"
#include "toplev.h"
#include "tree-cfg.h"
#include "tree-cfgcleanup.h"
#include "tree-dfa.h"
#include "tree-inline.h"
#include "tree-into-ssa.h"
#include "tree-scalar-evolution.h"
#include "tree-ssa-loop-niter.h"
#include "except.h"
#include "sreal.h"
#include "coverage.h"
#include "profile.h"
#include "predict.h"
#include "builtins.h"
#include "output.h"
#include "tree-vector-builder.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-ivopts.h"
#include "tree-ssa-loop-manip.h"
#include "cfgloopmanip.h"
#include "gimplify-me.h"
#include "tree-eh.h"
#include "tree-data-ref.h"
#include "cfgexpand.h"

/* These are from optabs.h and optabs-tree.h, which need a header that GCC does not install. */
enum can_compare_purpose {
	ccp_jump
};

enum optab_subtype {
	optab_default,
	optab_scalar,
	optab_vector
};

bool can_compare_p(rtx_code code, machine_mode mode, can_compare_purpose purpose);
bool target_supports_op_p(tree type, tree_code code, optab_subtype subtype);
bool supportable_convert_operation(tree_code code, tree to, tree from, tree_code *direct);

#if BUILDING_GCC_MAJOR >= 14
#define WARNINGS_INHIBITED (global_dc->m_inhibit_warnings)
#else
#define WARNINGS_INHIBITED (global_dc->dc_inhibit_warnings)
#endif

/* From GCC 16 these are only other spellings of flag_complex_method. */
#ifdef flag_cx_limited_range
#define FOR_EACH_COMPLEX_FLAG(X) X(flag_cx_fortran_rules) X(flag_cx_limited_range)
#else
#define FOR_EACH_COMPLEX_FLAG(X)
#endif

#if BUILDING_GCC_MAJOR >= 16
#define rewrite_to_defined_overflow rewrite_to_defined_unconditional
#endif

/* GCC 12 makes a conditional move only of a select that holds its own comparison. */
static inline tree select_condition([[maybe_unused]] gimple_seq *statements, tree comparison)
{
#if BUILDING_GCC_MAJOR >= 13
	tree truth = make_ssa_name(boolean_type_node);

	gimple_seq_add_stmt(statements, gimple_build_assign(truth, comparison));
	return truth;
#else
	return comparison;
#endif
}

#define SBO_EXPORT __attribute__((visibility("default")))

/*
 * plugin_default_version_check() also compares the configure line, which differs
 * between builds of one release that load each other's plugins well.
 */
static inline bool sbo_check_gcc(const plugin_name_args *plugin, const plugin_gcc_version *running,
				 const plugin_gcc_version *built_for)
{
	if (!strcmp(running->basever, built_for->basever))
		return true;
	error("%s was built for GCC %s, but this is GCC %s", plugin->full_name, built_for->basever,
	      running->basever);
	inform(UNKNOWN_LOCATION,
	       "in the source of SBO, run %<make clean install%> with %<CC%> and %<CXX%> set to this compiler");
	return false;
}

#endif /* SBO_GCC_COMPAT_H */
