// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * -fmultiver_train=count: gives each function an entry as format/dump.h lays it out.
 * GCC's own profiles cannot serve. They are one to a file, where a plan needs several to
 * a function, and they go stale with the first edit of that file.
 */

#include "plugin.h"

#define MAX_ARGUMENTS 8

struct entry {
	auto_vec<site> sites;
	auto_vec<tree> parameters;
	auto_vec<sbo_dump_argument> arguments;
	auto_vec<uint32_t> costs;
	auto_vec<sbo_dump_call> calls;
	auto_vec<const char *> callees;
};

/* Only a loop repays a copy of the function for one value. */
static void find_arguments(entry *parts)
{
	unsigned int position = 0;

	if (!has_loop(cfun))
		return;
	for (tree parameter = DECL_ARGUMENTS(current_function_decl);
	     parameter && parts->arguments.length() < MAX_ARGUMENTS;
	     parameter = DECL_CHAIN(parameter), position++) {
		tree value = integer_argument(parameter);

		if (value) {
			parts->parameters.safe_push(value);
			parts->arguments.safe_push({ position, {}, {} });
		}
	}
}

static uint32_t survey_block(entry *parts, basic_block block, uint32_t counter)
{
	cgraph_node *node = cgraph_node::get(current_function_decl);
	uint32_t cost = 0;

	for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
		gimple *statement = gsi_stmt(at);
		cgraph_edge *call = is_gimple_call(statement) ? node->get_edge(statement) : NULL;

		cost += estimate_num_insns(statement, &eni_size_weights);
		if (!call || !call->callee || is_inexpensive_builtin(call->callee->decl))
			continue;

		cgraph_node *callee = call->callee->ultimate_alias_target();

		parts->calls.safe_push({ counter, 0, callee->has_gimple_body_p() });
		parts->callees.safe_push(symbol_of(callee->decl));
	}
	return cost;
}

static uint32_t flags_of(cgraph_node *node)
{
	tree decl = node->decl;

	return (TREE_PUBLIC(decl) ? SBO_PROFILE_PUBLIC : 0) |
	       (node->address_taken ? SBO_PROFILE_ADDRESS_TAKEN : 0) |
	       (DECL_COMDAT(decl) || DECL_EXTERNAL(decl) ? SBO_PROFILE_COMDAT : 0) |
	       (node->get_availability() <= AVAIL_INTERPOSABLE ? SBO_PROFILE_INTERPOSABLE : 0) |
	       (has_loop(cfun) ? SBO_PROFILE_HAS_LOOP : 0);
}

static tree emit_entry(cgraph_node *node, entry *parts, const char *refusal)
{
	sbo_dump_entry header = {};
	auto_vec<char> bytes;

	header.magic = SBO_DUMP_MAGIC;
	header.checksum = checksum_of(cfun);
	header.flags = flags_of(node);
	header.nr_counts = parts->sites.length();
	header.nr_arguments = parts->arguments.length();
	header.nr_calls = parts->calls.length();
	for (uint32_t cost : parts->costs)
		header.size += cost;
	bytes.safe_grow_cleared(sizeof(header) + header.nr_counts * sizeof(uint64_t));
	append_bytes(&bytes, parts->arguments.address(),
		     header.nr_arguments * sizeof(sbo_dump_argument));
	append_bytes(&bytes, parts->costs.address(), header.nr_counts * sizeof(uint32_t));

	size_t calls = bytes.length();

	bytes.safe_grow_cleared(calls + header.nr_calls * sizeof(sbo_dump_call));
	for (unsigned int i = 0; i < header.nr_calls; i++) {
		parts->calls[i].symbol = append_string(&bytes, parts->callees[i]);
		memcpy(&bytes[calls + i * sizeof(sbo_dump_call)], &parts->calls[i],
		       sizeof(sbo_dump_call));
	}
	header.symbol = append_string(&bytes, symbol_of(node->decl));
	if (!(header.flags & SBO_PROFILE_COMDAT))
		header.file = append_string(&bytes, unit_path());
	if (refusal)
		header.refusal = append_string(&bytes, refusal);
	pad_bytes(&bytes, SBO_DUMP_ALIGN);
	header.entry_size = bytes.length();
	memcpy(bytes.address(), &header, sizeof(header));
	return section_bytes(SBO_DUMP_SECTION, bytes, false);
}

static gimple_seq increment(tree variable, unsigned int counter)
{
	tree count = memory_at(uint64_type_node, build_fold_addr_expr(variable),
			       sizeof(sbo_dump_entry) + counter * sizeof(uint64_t));
	tree before = make_ssa_name(uint64_type_node), after = make_ssa_name(uint64_type_node);
	gimple_seq statements = NULL;

	gimple_seq_add_stmt(&statements, gimple_build_assign(before, count));
	gimple_seq_add_stmt(&statements, gimple_build_assign(after, PLUS_EXPR, before,
							     build_one_cst(uint64_type_node)));
	gimple_seq_add_stmt(&statements, gimple_build_assign(unshare_expr(count), after));
	return statements;
}

/* Where setjmp() returns again, the call has to stay first in its block. */
static bool starts_with_receiver(gimple_stmt_iterator at)
{
	gimple *first = gsi_end_p(at) ? NULL : gsi_stmt(at);

	return first && is_gimple_call(first) &&
	       ((gimple_call_flags(first) & ECF_RETURNS_TWICE) ||
		gimple_call_internal_p(first, IFN_ABNORMAL_DISPATCHER) ||
		gimple_call_builtin_p(first, BUILT_IN_SETJMP_RECEIVER));
}

static void add_counters(const entry *parts, tree variable)
{
	for (unsigned int i = 1; i < parts->sites.length(); i++) {
		const site &where = parts->sites[i];

		if (where.critical) {
			gsi_insert_seq_on_edge(where.critical, increment(variable, i));
		} else if (!starts_with_receiver(gsi_start_nondebug_after_labels_bb(where.block))) {
			gimple_stmt_iterator top = gsi_after_labels(where.block);

			gsi_insert_seq_before(&top, increment(variable, i), GSI_SAME_STMT);
		}
	}
	gsi_commit_edge_inserts();
}

static void count_entry(const entry *parts, tree variable)
{
	basic_block start = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
	gimple_stmt_iterator end = gsi_last_bb(start);
	size_t offset = sizeof(sbo_dump_entry) + parts->sites.length() * sizeof(uint64_t);

	gsi_insert_seq_after(&end, increment(variable, 0), GSI_NEW_STMT);
	for (tree value : parts->parameters) {
		tree count =
			runtime_function("sbo_count_argument",
					 build_function_type_list(void_type_node, ptr_type_node,
								  uint64_type_node, NULL_TREE));
		tree summary = append_operation(start, POINTER_PLUS_EXPR,
						build_fold_addr_expr(variable), size_int(offset));
		tree bits = append_value(start, build1(NOP_EXPR, uint64_type_node, value));

		append(start, gimple_build_call(count, 2, summary, bits));
		offset += sizeof(sbo_dump_argument);
	}
}

static void count_function(cgraph_node *node, const char *refusal)
{
	entry parts;

	list_sites(cfun, &parts.sites);
	if (!refusal)
		find_arguments(&parts);
	parts.costs.safe_grow_cleared(parts.sites.length());
	for (unsigned int i = 1; i < parts.sites.length(); i++)
		if (parts.sites[i].block)
			parts.costs[i] = survey_block(&parts, parts.sites[i].block, i);

	tree variable = emit_entry(node, &parts, refusal);

	add_counters(&parts, variable);
	count_entry(&parts, variable);
	finish_function_edit();
}

void count_unit()
{
	cgraph_node *node;
	hazards found;

	if (why_machine_is_unsupported())
		return;
	find_hazards(&found);
	FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
		if (has_attribute(node->decl, "naked"))
			continue;

		const char *refusal = why_not_version(node, &found);

		push_cfun(DECL_STRUCT_FUNCTION(node->decl));
		count_function(node, refusal);
		pop_cfun();
	}
}
