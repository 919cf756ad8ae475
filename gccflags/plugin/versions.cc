// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Makes each root's versions. A version has its own copies of the callees, so that they
 * get its options and no trampoline remains inside it.
 */

#include "plugin.h"

/* A root up to this size is copied into the versions that call it, where it can be inlined. */
#define SMALL_ROOT_INSNS 200
/* Fixes each version's place in the cache lines, so that its speed carries to the next build. */
#define VERSION_ALIGN_BITS (64 * BITS_PER_UNIT)

/* What is known about the whole file. */
struct unit {
	hazards found;
	guided_list guided;
	node_set lead_to_root;
	hash_map<cgraph_node *, bool> copyable;
};

/**
 * struct family - one version of the roots that share their copies
 * @file: the file
 * @roots: one function of the plan, or all that are outside it
 * @nr_roots: how many
 * @wanted: the version, or NULL for base
 * @options: its options
 * @group: the profile that guides it, or NULL
 * @hottest: the highest count in that profile among the root and its callees
 * @entries: each root's version
 * @copies: each callee's copy
 */
struct family {
	unit *file;
	root *roots;
	size_t nr_roots;
	const sbo_plan_version *wanted;
	recipe options;
	const char *group;
	uint64_t hottest;
	hash_map<cgraph_node *, cgraph_node *> entries, copies;
	/* The originals in the order that they were copied, each followed by its copy. */
	auto_vec<cgraph_node *> made;
};

static const sbo_profile_function *profile_of(const family *members, cgraph_node *node)
{
	bool stale;

	return members->group ? find_profile(node, members->group, &stale) : NULL;
}

static cgraph_node *copy_member(family *members, cgraph_node *from, bool is_entry)
{
	char *name = xstrdup(members->wanted ? members->wanted->name : "base");

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';

	char *symbol =
		sbo_printf(is_entry ? "%s" SBO_SYMBOL_INFIX "%s" : "%s" SBO_SYMBOL_INFIX "%s.%u",
			   symbol_of(from->decl), name, members->roots->plan_index);
	const sbo_profile_function *profile = profile_of(members, from);
	const recipe *options = members->wanted ? &members->options : NULL;
	cgraph_node *copy = NULL;

	if (profile)
		copy = copy_with_profile(from, symbol, options, profile, members->hottest);
	/* A timed function keeps a base without a profile, in case that misleads. */
	else if (!members->wanted && (!is_entry || members->roots->wanted->fixed))
		copy = copy_guided(members->file->guided, from, symbol);

	bool has_counts = copy;

	if (!copy)
		copy = copy_function(from, symbol, options);
	if (!opt_for_fn(copy->decl, optimize_size) && DECL_ALIGN(copy->decl) < VERSION_ALIGN_BITS &&
	    (is_entry || has_loop(DECL_STRUCT_FUNCTION(copy->decl)))) {
		SET_DECL_ALIGN(copy->decl, VERSION_ALIGN_BITS);
		DECL_USER_ALIGN(copy->decl) = 1;
	}
	if (is_entry) {
		forbid_inlining(copy->decl);
		forget_purity(copy->decl);
		/* A clone would take its counts from the trampoline, which has none. */
		if (has_counts)
			add_attribute(copy->decl, "noclone");
	}
	(is_entry ? members->entries : members->copies).put(from, copy);
	members->made.safe_push(from);
	members->made.safe_push(copy);
	free(symbol);
	free(name);
	return copy;
}

/* What must not be copied must not be inlined into the versions either. */
static bool is_copyable(unit *file, cgraph_node *node)
{
	bool known;
	bool &copyable = file->copyable.get_or_insert(node, &known);

	if (!known) {
		copyable = !why_not_copy(node, &file->found);
		if (!copyable && !has_attribute(node->decl, "always_inline"))
			DECL_UNINLINABLE(node->decl) = 1;
	}
	return copyable;
}

static bool is_small(cgraph_node *node)
{
	return estimate_num_insns_fn(node->decl, &eni_size_weights) <= SMALL_ROOT_INSNS &&
	       (!DECL_UNINLINABLE(node->decl) || has_attribute(node->decl, ATTRIBUTE_HELD));
}

/* Returns what a version calls in place of @callee. */
static cgraph_node *callee_in(family *members, cgraph_node *caller, cgraph_node *callee)
{
	const root *first = members->roots;
	bool copyable = is_copyable(members->file, callee);
	bool leads_to_root = members->file->lead_to_root.contains(callee);
	cgraph_node **entry = members->entries.get(callee);

	/* main() runs once, so whatever it called directly would never switch. */
	if (!first->plan_index && leads_to_root && MAIN_NAME_P(DECL_NAME(caller->decl)))
		return NULL;
	if (entry && (!copyable || first->plan_index || !is_small(callee)))
		return *entry;
	if (cgraph_node **copy = members->copies.get(callee))
		return *copy;
	if (!copyable || (first->plan_index &&
			  !sbo_words_contain(&first->wanted->callees, symbol_of(callee->decl))))
		return NULL;
	/* Base shares the other originals, unless samples must be told apart by their root. */
	if (!members->wanted && !leads_to_root && settings.training != TRAIN_SAMPLE)
		return NULL;
	return copy_member(members, callee, false);
}

static void redirect_calls(family *members, cgraph_node *original, cgraph_node *copy)
{
	auto_vec<std::pair<gcall *, cgraph_node *>> changes;

	for (cgraph_edge *call = copy->callees; call; call = call->next_callee) {
		/* GCC lets a function assume that it calls itself, even where it can be interposed. */
		cgraph_node *callee = call->callee == original && !DECL_WEAK(original->decl) ?
					      original :
					      known_callee(call);
		cgraph_node *target = callee ? callee_in(members, original, callee) : NULL;

		if (target)
			changes.safe_push({ call->call_stmt, target });
	}
	push_cfun(DECL_STRUCT_FUNCTION(copy->decl));
	for (auto &change : changes) {
		gimple_call_set_fndecl(change.first, change.second->decl);
		update_stmt(change.first);
	}
	finish_function_edit();
	pop_cfun();
}

/* A root that has changed since training gets no profile, and then nor do its callees. */
static void choose_profile(family *members)
{
	root *function = members->roots;
	const char *group = members->wanted ? members->wanted->profile : NULL;
	bool stale = false;
	const sbo_profile_function *profile =
		group ? find_profile(function->node, group, &stale) : NULL;

	if (stale)
		function->note = "its profile is stale; run sboctl optimize again";
	if (!profile)
		return;
	members->group = group;
	members->hottest = hottest_count(profile);
	sbo_for_each(symbol, &function->wanted->callees) {
		cgraph_node *callee = cgraph_node::get_for_asmname(get_identifier(*symbol));

		profile =
			callee && callee->has_gimple_body_p() ? profile_of(members, callee) : NULL;
		if (profile)
			members->hottest = MAX(members->hottest, hottest_count(profile));
	}
}

static bool can_have(family *members, root *function)
{
	if (members->options.isa <= abi_isa_level() ||
	    !members->file->found.wide_vectors.contains(function->node))
		return true;
	if (!function->note)
		explain(function, "gets no versions with wider vectors",
			"it or a callee passes a vector that they would put in another place; pass a pointer instead");
	return false;
}

static void make_family(unit *file, root *roots, size_t nr_roots, const sbo_plan_version *wanted)
{
	family members;

	members.file = file;
	members.roots = roots;
	members.nr_roots = nr_roots;
	members.wanted = wanted;
	members.options = {};
	members.group = NULL;
	if (wanted && !make_recipe(wanted, &members.options))
		return;
	choose_profile(&members);
	for (root *function = roots; function < roots + nr_roots; function++)
		if (can_have(&members, function))
			function->versions[function->nr_versions++] = {
				wanted, members.options.isa,
				copy_member(&members, function->node, true)
			};
	for (unsigned int i = 0; i < members.made.length(); i += 2)
		redirect_calls(&members, members.made[i], members.made[i + 1]);
	for (unsigned int i = 0; i < members.made.length(); i += 2) {
		cgraph_node *original = members.made[i], *copy = members.made[i + 1];
		cgraph_node **entry = members.entries.get(original);

		if (entry && *entry == copy && !roots->wanted->fixed) {
			push_cfun(DECL_STRUCT_FUNCTION(copy->decl));
			count_work();
			pop_cfun();
		}
		if (members.options.specialize)
			specialize(copy, profile_of(&members, original));
	}
}

static void make_versions(unit *file, root *roots, size_t nr_roots)
{
	make_family(file, roots, nr_roots, NULL);
	sbo_for_each(wanted, &roots->wanted->versions)
		if (!seen_error())
			make_family(file, roots, nr_roots, wanted);
}

/* Returns the most versions that any root has. */
static unsigned int drop_refused(unit *file, vec<root> *roots)
{
	unsigned int kept = 0, most = 0;

	for (root &function : *roots) {
		tree decl = function.node->decl;
		const char *reason =
			function.note ? NULL : why_not_version(function.node, &file->found);

		if (reason)
			explain(&function, "is left alone", reason);
		if (function.note) {
			emit_record(&function);
			if (has_attribute(decl, ATTRIBUTE_HELD))
				DECL_UNINLINABLE(decl) = 0;
			continue;
		}
		most = MAX(most, function.wanted->versions.len + 1);
		file->lead_to_root.add(function.node);
		(*roots)[kept++] = function;
	}
	roots->truncate(kept);
	return most;
}

void version_unit()
{
	auto_vec<root> roots;
	unit file;

	if (settings.given && flag_generate_lto)
		keep_wide_calls_in_place();
	find_roots(&roots);
	if (roots.is_empty() && !settings.plan.guide)
		return;
	find_hazards(&file.found);
	find_guided(&file.found, &file.guided);

	unsigned int most_versions = drop_refused(&file, &roots);

	if (roots.is_empty() && file.guided.is_empty())
		return;
	scale_unit_limits(MAX(most_versions, 1));
	add_callers(&file.lead_to_root, NULL);
	for (unsigned int i = 0, count; i < roots.length(); i += count) {
		count = roots[i].plan_index ? 1 : roots.length() - i;
		make_versions(&file, &roots[i], count);
	}
	/* Only now, because every copy is made from an original's body. */
	for (const root &function : roots)
		if (!seen_error())
			make_trampoline(&function, emit_record(&function));
	guide_functions(file.guided, roots);
	symtab->remove_unreachable_nodes(dump_file);
}
