// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Interpreters jump through static tables of label addresses, and GCC will not copy
 * such a function. A copy with tables of its own is safe while no address leaves a call.
 */

#include "plugin.h"

static tree find_label(tree *node, int *, void *)
{
	return TREE_CODE(*node) == LABEL_DECL ? *node : NULL_TREE;
}

static bool is_label_table(tree decl)
{
	return VAR_P(decl) && TREE_STATIC(decl) && decl_function_context(decl) &&
	       DECL_INITIAL(decl) && walk_tree(&DECL_INITIAL(decl), find_label, NULL, NULL);
}

static tree find_label_address(tree *node, int *, void *)
{
	bool direct =
		TREE_CODE(*node) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(*node, 0)) == LABEL_DECL;

	return direct || is_label_table(*node) ? *node : NULL_TREE;
}

static bool mentions_label_address(gimple *statement)
{
	if (gphi *phi = dyn_cast<gphi *>(statement)) {
		for (unsigned int i = 0; i < gimple_phi_num_args(phi); i++)
			if (walk_tree(gimple_phi_arg_def_ptr(phi, i), find_label_address, NULL,
				      NULL))
				return true;
		return false;
	}
	for (unsigned int i = 0; i < gimple_num_ops(statement); i++)
		if (walk_tree(gimple_op_ptr(statement, i), find_label_address, NULL, NULL))
			return true;
	return false;
}

/* Whether a label address that @statement uses reaches anything but jumps and comparisons. */
static bool leaks(gimple *statement, hash_set<gimple *> *seen)
{
	auto_vec<gimple *> pending;

	pending.safe_push(statement);
	while (!pending.is_empty()) {
		gimple *user = pending.pop();
		imm_use_iterator uses;
		use_operand_p use;

		if (seen->add(user) || is_gimple_debug(user) || is_a<ggoto *>(user) ||
		    is_a<gcond *>(user))
			continue;

		tree result = is_a<gphi *>(user)     ? gimple_phi_result(user) :
			      is_gimple_assign(user) ? gimple_assign_lhs(user) :
						       NULL_TREE;

		if (!result || TREE_CODE(result) != SSA_NAME)
			return true;
		FOR_EACH_IMM_USE_FAST(use, uses, result)
			pending.safe_push(USE_STMT(use));
	}
	return false;
}

static bool tables_are_only_read(cgraph_node *node)
{
	varpool_node *table;
	ipa_ref *reference;

	FOR_EACH_VARIABLE(table)
	{
		if (DECL_CONTEXT(table->decl) != node->decl || !is_label_table(table->decl))
			continue;
		for (unsigned int i = 0; table->iterate_referring(i, reference); i++)
			if (reference->referring != node || reference->use != IPA_REF_LOAD)
				return false;
	}
	return true;
}

static void list_labels(function *fn, vec<tree> *labels)
{
	basic_block block;

	FOR_EACH_BB_FN(block, fn)
		for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
			const glabel *label = dyn_cast<glabel *>(gsi_stmt(at));

			if (!label)
				break;
			if (FORCED_LABEL(gimple_label_label(label)))
				labels->safe_push(gimple_label_label(label));
		}
}

static tree outer_function(tree decl)
{
	tree context = DECL_CONTEXT(decl);

	return context && TREE_CODE(context) == FUNCTION_DECL ? context : NULL_TREE;
}

/* One of those may take the address of a label in the functions around it. */
static bool has_nested_functions(const cgraph_node *node)
{
	cgraph_node *other;

	FOR_EACH_FUNCTION(other)
		for (tree outer = outer_function(other->decl); outer; outer = outer_function(outer))
			if (outer == node->decl)
				return true;
	return false;
}

bool labels_escape(cgraph_node *node)
{
	function *fn = DECL_STRUCT_FUNCTION(node->decl);
	hash_set<gimple *> seen;
	auto_vec<tree> labels;
	basic_block block;

	list_labels(fn, &labels);
	if (labels.is_empty() && !outer_function(node->decl))
		return false;
	if (!labels.is_empty() && has_nested_functions(node))
		return true;
	if (fn->has_forced_label_in_static && !tables_are_only_read(node))
		return true;
	FOR_EACH_BB_FN(block, fn) {
		for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
			if (mentions_label_address(at.phi()) && leaks(at.phi(), &seen))
				return true;
		for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
			if (mentions_label_address(gsi_stmt(at)) && leaks(gsi_stmt(at), &seen))
				return true;
	}
	return false;
}

typedef hash_map<tree, tree> tree_copies;

static tree use_own_label(tree *node, int *, void *copies)
{
	if (TREE_CODE(*node) != LABEL_DECL || DECL_CONTEXT(*node) == current_function_decl)
		return NULL_TREE;

	tree *copy = static_cast<tree_copies *>(copies)->get(DECL_ORIGIN(*node));

	/* A label that was dropped from the copy is one that no jump reaches. */
	*node = *(copy ?: static_cast<tree_copies *>(copies)->get(current_function_decl));
	return NULL_TREE;
}

static tree copy_table(tree table, tree_copies *copies)
{
	tree copy = copy_node(table);

	DECL_NAME(copy) = clone_function_name_numbered(symbol_of(current_function_decl), "labels");
	SET_DECL_ASSEMBLER_NAME(copy, DECL_NAME(copy));
	SET_DECL_RTL(copy, NULL);
	DECL_CONTEXT(copy) = current_function_decl;
	DECL_ARTIFICIAL(copy) = DECL_IGNORED_P(copy) = 1;
	TREE_PUBLIC(copy) = DECL_COMDAT(copy) = DECL_WEAK(copy) = 0;
	DECL_INITIAL(copy) = unshare_expr(DECL_INITIAL(table));
	walk_tree(&DECL_INITIAL(copy), use_own_label, copies, NULL);
	varpool_node::finalize_decl(copy);
	return copy;
}

static tree use_own_table(tree *node, int *, void *data)
{
	tree_copies *copies = static_cast<tree_copies *>(data);

	if (is_label_table(*node) && DECL_CONTEXT(*node) != current_function_decl) {
		if (!copies->get(*node))
			copies->put(*node, copy_table(*node, copies));
		*node = *copies->get(*node);
	} else if (TREE_CODE(*node) == ADDR_EXPR) {
		*node = unshare_expr(*node);
	}
	return use_own_label(node, NULL, copies);
}

/* cfun is a fresh copy, which still reads the tables of the function that it came from. */
void copy_label_tables()
{
	auto_vec<tree> labels;
	tree_copies copies;
	basic_block block;

	list_labels(cfun, &labels);
	if (labels.is_empty())
		return;
	for (tree label : labels)
		copies.put(DECL_ORIGIN(label), label);
	copies.put(current_function_decl, labels[0]);
	FOR_EACH_BB_FN(block, cfun)
		for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
			gimple *statement = gsi_stmt(at);

			if (!mentions_label_address(statement))
				continue;
			for (unsigned int i = 0; i < gimple_num_ops(statement); i++)
				walk_tree(gimple_op_ptr(statement, i), use_own_table, &copies,
					  NULL);
			update_stmt(statement);
		}
	cfun->has_forced_label_in_static = true;
	cgraph_edge::rebuild_references();
}
