// SPDX-License-Identifier: GPL-3.0-or-later
/* Decides what cannot be versioned without changing the program, and says why. */

#include "plugin.h"

static bool any_statement(function *fn, bool (*matches)(gimple *))
{
	basic_block block;

	FOR_EACH_BB_FN(block, fn)
		for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
			if (!is_gimple_debug(gsi_stmt(at)) && matches(gsi_stmt(at)))
				return true;
	return false;
}

static bool any_operand(gimple *statement, bool (*matches)(tree type))
{
	for (unsigned int i = 0; i < gimple_num_ops(statement); i++) {
		tree operand = gimple_op(statement, i);

		if (operand && TREE_TYPE(operand) && matches(TREE_TYPE(operand)))
			return true;
	}
	return false;
}

static bool is_float(tree type)
{
	return FLOAT_TYPE_P(type);
}

static bool computes_with_floats(gimple *statement)
{
	return !gimple_assign_single_p(statement) && any_operand(statement, is_float);
}

static bool holds_wide_vector(tree type)
{
	if (VECTOR_TYPE_P(type))
		return int_size_in_bytes(type) > (HOST_WIDE_INT)abi_vector_bytes();
	if (TREE_CODE(type) == ARRAY_TYPE)
		return holds_wide_vector(TREE_TYPE(type));
	/* Anything larger than the widest register is passed in memory by every version. */
	if (RECORD_OR_UNION_TYPE_P(type) && int_size_in_bytes(type) <= 64)
		for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
			if (TREE_CODE(field) == FIELD_DECL && holds_wide_vector(TREE_TYPE(field)))
				return true;
	return false;
}

static bool passes_wide_vector(gimple *statement)
{
	const gcall *call = dyn_cast<gcall *>(statement);

	return call && (any_operand(statement, holds_wide_vector) ||
			(gimple_call_fntype(call) &&
			 holds_wide_vector(TREE_TYPE(gimple_call_fntype(call)))));
}

static bool has_wide_signature(tree decl)
{
	for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
		if (holds_wide_vector(TREE_TYPE(parameter)))
			return true;
	return holds_wide_vector(TREE_TYPE(TREE_TYPE(decl)));
}

bool fp_is_loose()
{
	return flag_unsafe_math_optimizations || flag_associative_math || flag_reciprocal_math ||
	       flag_finite_math_only || !flag_signed_zeros || machine_rounds_loosely();
}

static bool may_be_inlined(cgraph_node *node)
{
	return !has_attribute(node->decl, "noinline");
}

static void add_callees(node_set *nodes, cgraph_node *node)
{
	if (!nodes->add(node))
		for (cgraph_edge *call = node->callees; call; call = call->next_callee)
			add_callees(nodes, call->callee->ultimate_alias_target());
}

void find_hazards(hazards *found)
{
	cgraph_node *node;

	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
		function *fn = DECL_STRUCT_FUNCTION(node->decl);
		/* An OpenMP simd reduction adds in an order that follows the vector width. */
		bool loose =
			fp_is_loose() || fn->has_simduid_loops || fn->has_force_vectorize_loops;

		if (loose && !settings.relaxed_fp && any_statement(fn, computes_with_floats))
			found->loose_fp.add(node);
		if (has_wide_signature(node->decl) || any_statement(fn, passes_wide_vector))
			found->wide_vectors.add(node);
	}
	add_callers(&found->loose_fp, may_be_inlined);
	add_callers(&found->wide_vectors, NULL);
	FOR_EACH_FUNCTION(node)
		if (node->ifunc_resolver && node->alias && node->analyzed)
			add_callees(&found->before_startup, node->get_alias_target());
}

/* The link could otherwise inline such a call into a version in another file. */
void keep_wide_calls_in_place()
{
	cgraph_node *node;

	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
		if (!DECL_DISREGARD_INLINE_LIMITS(node->decl) &&
		    any_statement(DECL_STRUCT_FUNCTION(node->decl), passes_wide_vector))
			forbid_inlining(node->decl);
}

/* Numbered labels and those made with %= may be assembled many times; named ones may not. */
static bool defines_assembler_name(gimple *statement)
{
	if (gimple_code(statement) != GIMPLE_ASM)
		return false;
	for (const char *text = gimple_asm_string(as_a<gasm *>(statement)); *text;) {
		text += strspn(text, " \t\n;");

		size_t length = strcspn(text, " \t\n;:,(");
		const char *after = text + length + strspn(text + length, " \t");

		if (startswith(text, ".macro") || startswith(text, ".equiv"))
			return true;
		if (*after != ':') {
			text += strcspn(text, "\n;");
			continue;
		}
		if (!ISDIGIT(*text) && !memchr(text, '%', length))
			return true;
		text = after + 1;
	}
	return false;
}

static bool inspects_frame(gimple *statement)
{
	tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;

	if (!callee || !fndecl_built_in_p(callee, BUILT_IN_NORMAL))
		return false;
	switch (DECL_FUNCTION_CODE(callee)) {
	case BUILT_IN_APPLY_ARGS:
	case BUILT_IN_DWARF_CFA:
	case BUILT_IN_EH_RETURN:
	case BUILT_IN_FRAME_ADDRESS:
	case BUILT_IN_RETURN:
	case BUILT_IN_RETURN_ADDRESS:
		return true;
	default:
		return false;
	}
}

static bool has_own_options(tree decl)
{
	tree optimization = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl);
	tree target = DECL_FUNCTION_SPECIFIC_TARGET(decl);

	return (optimization && optimization != optimization_default_node) ||
	       (target && target != target_option_default_node) || DECL_FUNCTION_VERSIONED(decl) ||
	       has_attribute(decl, "target_clones");
}

static const char *why_fp_forbids(cgraph_node *node, hazards *found)
{
	return found->loose_fp.contains(node) ?
		       "the compiler may reorder or fuse its floating-point arithmetic, so versions could round differently; -fmultiver_fp=relaxed allows that" :
		       NULL;
}

const char *why_not_hold(cgraph_node *node, hazards *found)
{
	if (has_attribute(node->decl, "always_inline"))
		return "it is always inlined; version its callers instead";
	return why_machine_is_unsupported() ?: why_fp_forbids(node, found);
}

static const char *why_not_duplicate(cgraph_node *node, hazards *found)
{
	function *fn = DECL_STRUCT_FUNCTION(node->decl);

	if (has_own_options(node->decl))
		return "it has target or optimize options of its own; remove them to let SBO choose";
	if (has_attribute(node->decl, "naked") || has_attribute(node->decl, "interrupt") ||
	    has_attribute(node->decl, "no_caller_saved_registers"))
		return "it does not follow the usual calling convention";
	if (fn->has_nonlocal_label)
		return "a nested function or __builtin_longjmp() jumps into it";
	if (node->calls_comdat_local || node->comdat_local_p())
		return "it shares its code with another constructor or destructor; try -fno-declone-ctor-dtor";
	if (any_statement(fn, defines_assembler_name))
		return "its inline assembly defines a name, which copies would define again; use a numbered label or %=";
	if (any_statement(fn, inspects_frame))
		return "it looks at its own stack frame or return address";
	if (labels_escape(node))
		return "the address of one of its labels may outlive the call, and another version could jump to it";
	return why_fp_forbids(node, found);
}

const char *why_not_copy(cgraph_node *node, hazards *found)
{
	if (has_attribute(node->decl, "noclone") || fndecl_built_in_p(node->decl))
		return "it must stay one function";
	return why_not_duplicate(node, found);
}

const char *why_not_version(cgraph_node *node, hazards *found)
{
	tree decl = node->decl;

	if (DECL_EXTERNAL(decl))
		return "this is only its inline copy; version the file that defines it";
	if (stdarg_p(TREE_TYPE(decl)) || DECL_STRUCT_FUNCTION(decl)->stdarg)
		return "a trampoline cannot pass on variable arguments; version the function that takes its va_list";
	if (DECL_STATIC_CHAIN(decl) || variably_modified_type_p(TREE_TYPE(DECL_RESULT(decl)), NULL))
		return "it is a nested function; version the one that contains it";
	/* GCC adds noclone to noipa, which only hides a function from its callers. */
	if (has_attribute(decl, "noclone") && !has_attribute(decl, "noipa"))
		return "it is marked noclone; remove the attribute to let SBO choose";
	if (flags_from_decl_or_type(decl) & ECF_RETURNS_TWICE)
		return "it returns twice";
	if (found->before_startup.contains(node))
		return "an ifunc resolver runs it before thread-local storage exists";
	return why_not_hold(node, found) ?: why_not_duplicate(node, found);
}
