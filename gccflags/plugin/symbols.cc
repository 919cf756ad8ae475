// SPDX-License-Identifier: GPL-3.0-or-later
/* Small questions about functions and the call graph. */

#include "plugin.h"

const char *symbol_of(tree decl)
{
	return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl)));
}

bool has_attribute(tree decl, const char *name)
{
	return lookup_attribute(name, DECL_ATTRIBUTES(decl));
}

void add_attribute(tree decl, const char *name, tree value)
{
	DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), value, DECL_ATTRIBUTES(decl));
}

cgraph_node *known_callee(const cgraph_edge *call)
{
	availability available;
	cgraph_node *callee = call->callee->ultimate_alias_target(&available, call->caller);

	return available > AVAIL_INTERPOSABLE && callee->has_gimple_body_p() ? callee : NULL;
}

struct caller_search {
	node_set *nodes;
	auto_vec<cgraph_node *> pending;
};

static bool note_callers(cgraph_node *node, void *data)
{
	caller_search *search = static_cast<caller_search *>(data);

	for (cgraph_edge *call = node->callers; call; call = call->next_caller)
		if (!search->nodes->add(call->caller))
			search->pending.safe_push(call->caller);
	return false;
}

void add_callers(node_set *nodes, bool (*passes)(cgraph_node *callee))
{
	caller_search search;

	search.nodes = nodes;
	for (cgraph_node *node : *nodes)
		search.pending.safe_push(node);
	while (!search.pending.is_empty()) {
		cgraph_node *node = search.pending.pop();

		if (!passes || passes(node))
			node->call_for_symbol_and_aliases(note_callers, &search, true);
	}
}

bool has_loop(function *fn)
{
	return loops_for_fn(fn) && loops_for_fn(fn)->tree_root->inner;
}
