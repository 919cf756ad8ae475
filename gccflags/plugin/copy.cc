// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Copies one function. GCC's create_version_clone_with_body() cannot serve: the options
 * must be on the declaration before the body is copied and folded.
 */

#include "plugin.h"

/* These belong to the function's symbol, which the trampoline keeps. */
static const char *const symbol_attributes[] = {
	ATTRIBUTE_HELD,
	ATTRIBUTE_MULTIVER,
	ATTRIBUTE_ROOT,
	"constructor",
	"destructor",
	"error",
	"externally_visible",
	"omp declare simd",
	"omp declare target",
	"retain",
	"simd",
	"symver",
	"used",
	"visibility",
	"warning",
	"weak",
};

static tree copy_declaration(tree from, const char *symbol)
{
	tree decl = copy_node(from);

	DECL_NAME(decl) = get_identifier(symbol);
	SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
	SET_DECL_RTL(decl, NULL);
	DECL_VIRTUAL_P(decl) = DECL_PRESERVE_P(decl) = 0;
	DECL_STATIC_CONSTRUCTOR(decl) = DECL_STATIC_DESTRUCTOR(decl) = 0;
	DECL_SET_IS_OPERATOR_NEW(decl, 0);
	DECL_SET_IS_OPERATOR_DELETE(decl, 0);
	DECL_IS_REPLACEABLE_OPERATOR(decl) = 0;
	set_decl_built_in_function(decl, NOT_BUILT_IN, 0);
	if (has_attribute(from, ATTRIBUTE_HELD))
		DECL_UNINLINABLE(decl) = 0;
	DECL_ATTRIBUTES(decl) = copy_list(DECL_ATTRIBUTES(from));
	for (const char *name : symbol_attributes)
		DECL_ATTRIBUTES(decl) = remove_attribute(name, DECL_ATTRIBUTES(decl));
	/* Versions that look alike now come apart in later passes. */
	add_attribute(decl, "no_icf");
	return decl;
}

void give_options(tree decl, const recipe *options)
{
	add_attribute(decl, ATTRIBUTE_VERSION,
		      build_tree_list(NULL_TREE, size_int(options->rewrites)));
	DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) = options->optimization;
	if (options->target)
		DECL_FUNCTION_SPECIFIC_TARGET(decl) = options->target;
}

cgraph_node *copy_function(cgraph_node *from, const char *symbol, const recipe *options,
			   vec<ipa_replace_map *, va_gc> *constants)
{
	tree decl = copy_declaration(from->decl, symbol);

	if (options)
		give_options(decl, options);

	cgraph_node *copy = from->create_version_clone(decl, vNULL, NULL, "sbo");

	tree_function_versioning(from->decl, decl, constants, NULL, false, NULL, NULL);
	copy->make_decl_local();
	copy->local = true;
	copy->lowered = true;
	copy->frequency = from->frequency;
	if (!from->implicit_section)
		copy->set_section(*from);
	if (DECL_STRUCT_FUNCTION(from->decl)->has_forced_label_in_static) {
		push_cfun(DECL_STRUCT_FUNCTION(decl));
		copy_label_tables();
		pop_cfun();
	}
	return copy;
}

void forbid_inlining(tree decl)
{
	DECL_UNINLINABLE(decl) = 1;
	DECL_NO_INLINE_WARNING_P(decl) = 1;
	DECL_DISREGARD_INLINE_LIMITS(decl) = 0;
}

/* For a function that will count its work, or whose call must stay between two others. */
void forget_purity(tree decl)
{
	TREE_READONLY(decl) = DECL_PURE_P(decl) = DECL_LOOPING_CONST_OR_PURE_P(decl) = 0;
}
