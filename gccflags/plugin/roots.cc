// SPDX-License-Identifier: GPL-3.0-or-later
/* Finds the functions that the flags, the source or the plan ask to have versioned. */

#include "plugin.h"

#define EVERY_FUNCTION "*"

void explain(root *function, const char *what, const char *reason)
{
	tree decl = function->node->decl;

	function->note = reason;
	if (!DECL_IN_SYSTEM_HEADER(decl))
		inform(DECL_SOURCE_LOCATION(decl), "%qD %s: %s", decl, what, reason);
}

/* A C++ function answers to its name with or without its scope and template arguments. */
static bool is_named(tree decl)
{
	if (sbo_words_contain(&settings.funcs, symbol_of(decl)) ||
	    (DECL_NAME(decl) &&
	     sbo_words_contain(&settings.funcs, IDENTIFIER_POINTER(DECL_NAME(decl)))))
		return true;

	const char *qualified = lang_hooks.decl_printable_name(decl, 1);
	char *bare = xstrdup(qualified), *end = bare;
	int depth = 0;

	for (const char *at = qualified; *at; at++) {
		depth += *at == '<';
		if (!depth)
			*end++ = *at;
		depth -= *at == '>';
	}
	*end = '\0';

	bool named = sbo_words_contain(&settings.funcs, qualified) ||
		     sbo_words_contain(&settings.funcs, bare);

	free(bare);
	return named;
}

static bool is_listed(tree decl)
{
	if (has_attribute(decl, ATTRIBUTE_MULTIVER))
		return true;
	if (sbo_words_contain(&settings.funcs, EVERY_FUNCTION))
		return !DECL_EXTERNAL(decl) && !has_attribute(decl, "always_inline");
	return settings.funcs.len && is_named(decl);
}

/*
 * The early passes would inline or split a listed function before it is versioned. A
 * function in a plan needs no holding, since training saw it after those passes.
 */
void hold_listed_functions()
{
	auto_vec<cgraph_node *> listed;
	cgraph_node *node;
	hazards found;

	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
		if (is_listed(node->decl))
			listed.safe_push(node);
	if (listed.is_empty())
		return;
	find_hazards(&found);
	for (cgraph_node *candidate : listed) {
		tree decl = candidate->decl;
		root function = { candidate, &settings.listed, 0, NULL, {}, 0 };

		if (const char *reason = why_not_hold(candidate, &found)) {
			explain(&function, "is left alone", reason);
			emit_record(&function);
			continue;
		}
		add_attribute(decl, ATTRIBUTE_ROOT);
		if (!DECL_UNINLINABLE(decl))
			add_attribute(decl, ATTRIBUTE_HELD);
		DECL_UNINLINABLE(decl) = 1;
	}
}

static void find_planned(vec<root> *roots, node_set *planned)
{
	unsigned int index = 0;

	sbo_for_each(wanted, &settings.plan.functions) {
		index++;
		if (!is_this_unit(wanted->file))
			continue;

		cgraph_node *node = cgraph_node::get_for_asmname(get_identifier(wanted->symbol));

		if (node && node->has_gimple_body_p() && !DECL_EXTERNAL(node->decl) &&
		    !(wanted->alone && has_attribute(node->decl, ATTRIBUTE_ROOT)) &&
		    !planned->add(node))
			roots->safe_push({ node, wanted, index, wanted->alone, {}, 0 });
	}
}

/* Those outside the plan come last. */
void find_roots(vec<root> *roots)
{
	node_set planned;
	cgraph_node *node;

	find_planned(roots, &planned);
	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
		if (has_attribute(node->decl, ATTRIBUTE_ROOT) && !planned.contains(node))
			roots->safe_push({ node, &settings.listed, 0, NULL, {}, 0 });
}
