// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Where the trampolines go. A function whose calls are long enough to time is a unit
 * of its own, so that it can have its own best version. Shorter ones are copied into
 * their callers' versions, and get an untimed trampoline only for the calls that no
 * version can redirect.
 */
#include "unit.h"

/* Functions are hot if they are needed to cover this much of the run... */
#define COVERAGE 0.99
/* ...but always above the first of these shares, and never below the second. */
#define ALWAYS_HOT 0.005
#define NEVER_HOT 0.0003
#define MAX_UNITS 400

/* Calls at least this long are timed. */
#define LONG_CALL_NS 1000
/* With fewer instructions a call, no version could pay for a trampoline. */
#define MIN_FIXED_INSTRUCTIONS 20
/* A run must make this many calls for the program's own trials to be of use. */
#define MIN_CALLS_TO_ADAPT 200
/* A member of a cycle gets a trampoline if this much of the cycle's calls enter by it. */
#define MIN_ENTRY_FRACTION 0.2

/* A callee is copied if it takes this share of the run for each instruction in it... */
#define WARM_SHARE_PER_INSTRUCTION 2e-7
/* ...or is so small that it will be inlined. */
#define INLINED_SIZE 20
#define MAX_CALLEES 256

/**
 * struct cluster - one function, or a cycle of them within a file
 * @members: struct function
 * @rate: calls from outside it per nanosecond
 * @inclusive: its share of the run with all its direct callees; negative until known
 * @owned: its share with only the short callees that it can copy
 * @timed: its calls are long
 */
struct cluster {
	GPtrArray *members;
	double rate;
	double inclusive;
	double owned;
	bool timed;
};

/**
 * struct place - what is known of one function
 * @cluster: NULL while the search for cycles has it on its stack
 * @order: when that search reached it, from 1
 * @low: the earliest function on the stack that it reaches
 * @entries: calls from outside its cluster per nanosecond
 * @redirected: the part of @entries made by versions, which go to their own copy
 * @copied_by: the last unit that took it
 */
struct place {
	struct cluster *cluster;
	unsigned int order;
	unsigned int low;
	double entries;
	double redirected;
	const struct unit *copied_by;
};

struct placement {
	const struct graph *graph;
	struct place *places;
	/* Callees before their callers. */
	GPtrArray *clusters;
	GPtrArray *stack;
	unsigned int visited;
	double hot_share;
	GPtrArray *units;
};

static struct place *place_of(const struct placement *p, const struct function *function)
{
	return &p->places[function->index];
}

static struct cluster *cluster_of(const struct placement *p, const struct function *function)
{
	return place_of(p, function)->cluster;
}

static void cluster_free(void *item)
{
	struct cluster *cluster = item;

	g_ptr_array_unref(cluster->members);
	g_free(cluster);
}

/* Tarjan's algorithm, over the calls that a version can copy. */
static void find_clusters(struct placement *p, struct function *function)
{
	struct place *place = place_of(p, function);
	struct function *member;
	struct cluster *cluster;
	const struct call *call;

	place->order = ++p->visited;
	place->low = place->order;
	g_ptr_array_add(p->stack, function);
	for_each_item(call, function->calls) {
		const struct place *callee = place_of(p, call->callee);

		if (!call->copyable)
			continue;
		if (!callee->order)
			find_clusters(p, call->callee);
		if (!callee->cluster)
			place->low = MIN(place->low, callee->low);
	}
	if (place->low != place->order)
		return;

	cluster = g_new0(struct cluster, 1);
	cluster->members = g_ptr_array_new();
	cluster->inclusive = -1;
	do {
		member = g_ptr_array_steal_index(p->stack, p->stack->len - 1);
		place_of(p, member)->cluster = cluster;
		g_ptr_array_add(cluster->members, member);
	} while (member != function);
	g_ptr_array_add(p->clusters, cluster);
}

static void count_entries(struct placement *p, struct cluster *cluster)
{
	const struct function *member;
	const struct call *call;

	for_each_item(member, cluster->members) {
		place_of(p, member)->entries += member->rate;
		for_each_item(call, member->calls)
			if (cluster_of(p, call->callee) == cluster)
				place_of(p, call->callee)->entries -= call->rate;
	}
	for_each_item(member, cluster->members)
		cluster->rate += MAX(place_of(p, member)->entries, 0);
	/* Threads can lose counts, and whatever ran was entered at least once. */
	cluster->rate = MAX(cluster->rate, 1 / p->graph->run_ns / p->graph->nr_inputs);
}

/* The part of its callee's cluster's time that @call accounts for. */
static double fraction_of(const struct placement *p, const struct call *call)
{
	return MIN(call->rate / cluster_of(p, call->callee)->rate, 1);
}

/* A cycle that crosses files is cut where this walk first comes back to it. */
static double inclusive_share(const struct placement *p, struct cluster *cluster)
{
	const struct function *member;
	const struct call *call;
	double share = 0;

	if (cluster->inclusive >= 0)
		return cluster->inclusive;
	cluster->inclusive = 0;
	for_each_item(member, cluster->members) {
		share += member->share;
		for_each_item(call, member->calls)
			share += fraction_of(p, call) *
				 inclusive_share(p, cluster_of(p, call->callee));
	}
	cluster->inclusive = share;
	return share;
}

static bool is_copied(const struct placement *p, const struct function *caller,
		      const struct call *call)
{
	const struct cluster *callee = cluster_of(p, call->callee);

	if (!call->copyable)
		return false;
	if (callee == cluster_of(p, caller))
		return true;
	return !callee->timed && (call->callee->size <= INLINED_SIZE ||
				  fraction_of(p, call) * callee->owned >=
					  WARM_SHARE_PER_INSTRUCTION * call->callee->size);
}

static void weigh(const struct placement *p, struct cluster *cluster)
{
	const struct function *member;
	const struct call *call;

	cluster->timed = inclusive_share(p, cluster) / cluster->rate >= LONG_CALL_NS;
	for_each_item(member, cluster->members) {
		cluster->owned += member->share;
		for_each_item(call, member->calls) {
			const struct cluster *callee = cluster_of(p, call->callee);

			if (callee != cluster && is_copied(p, member, call))
				cluster->owned += fraction_of(p, call) * callee->owned;
		}
	}
}

/* Breadth first, so that MAX_CALLEES cuts off the most distant. */
static void copy_callees(const struct placement *p, struct unit *unit)
{
	place_of(p, unit->root)->copied_by = unit;
	for (unsigned int i = 0; i <= unit->callees->len; i++) {
		const struct function *caller = i ? unit->callees->pdata[i - 1] : unit->root;
		const struct call *call;

		for_each_item(call, caller->calls) {
			struct place *callee = place_of(p, call->callee);

			if (callee->copied_by == unit || unit->callees->len == MAX_CALLEES ||
			    !is_copied(p, caller, call))
				continue;
			callee->copied_by = unit;
			unit->size += call->callee->size;
			g_ptr_array_add(unit->callees, call->callee);
		}
	}
}

/* Makes @function a unit if the calls that reach it outside any version are worth it. */
static bool try_unit(struct placement *p, const struct function *function)
{
	const struct place *place = place_of(p, function);
	const struct cluster *cluster = place->cluster;
	bool cycle = cluster->members->len > 1;
	double rate = (cycle ? place->entries : cluster->rate) - place->redirected;
	double share = cluster->owned * rate / cluster->rate;
	double instructions = cluster->owned / cluster->rate * p->graph->instruction_rate;
	struct unit *unit;

	if (share < p->hot_share || (cycle && rate < MIN_ENTRY_FRACTION * cluster->rate))
		return false;

	unit = unit_new(function);
	unit->share = share;
	unit->rate = rate;
	unit->fixed = !cluster->timed;
	unit->adapts = cluster->timed && rate * p->graph->run_ns >= MIN_CALLS_TO_ADAPT;
	if (function->refusal)
		unit_leave_alone(unit, function->refusal);
	else if (unit->fixed && instructions < MIN_FIXED_INSTRUCTIONS)
		unit_leave_alone(unit, "its calls are too short to pay for a trampoline");
	g_ptr_array_add(p->units, unit);
	return !unit->alone;
}

static void place_trampolines(struct placement *p, const struct cluster *cluster)
{
	const struct function *member;
	const struct call *call;
	double versioned = 0;

	for_each_item(member, cluster->members) {
		const struct place *place = place_of(p, member);

		versioned += try_unit(p, member) ? place->entries : place->redirected;
	}
	for_each_item(member, cluster->members)
		for_each_item(call, member->calls)
			if (cluster_of(p, call->callee) != cluster && is_copied(p, member, call))
				place_of(p, call->callee)->redirected +=
					call->rate * CLAMP(versioned / cluster->rate, 0, 1);
}

static double least_hot_share(const struct graph *graph)
{
	g_autoptr(GPtrArray) sorted = graph_by_share(graph);
	/* What is hot on one input alone must pass too. */
	double ceiling = ALWAYS_HOT / graph->nr_inputs;
	const struct function *function;
	double covered = 0;

	for_each_item(function, sorted) {
		covered += function->share;
		if (covered >= COVERAGE)
			return MIN(MAX(function->share, NEVER_HOT), ceiling) * (1 - 1e-9);
	}
	return ceiling;
}

GPtrArray *choose_units(const struct graph *graph)
{
	g_autofree struct place *places = g_new0(struct place, graph->functions->len + 1);
	g_autoptr(GPtrArray) clusters = g_ptr_array_new_with_free_func(cluster_free);
	g_autoptr(GPtrArray) stack = g_ptr_array_new();
	struct placement p = {
		.graph = graph,
		.places = places,
		.clusters = clusters,
		.stack = stack,
		.hot_share = least_hot_share(graph),
		.units = g_ptr_array_new_with_free_func(unit_free),
	};
	struct function *function;
	struct cluster *cluster;
	struct unit *unit;

	for_each_item(function, graph->functions)
		if (!place_of(&p, function)->order)
			find_clusters(&p, function);
	for_each_item(cluster, clusters)
		count_entries(&p, cluster);
	for_each_item(cluster, clusters)
		weigh(&p, cluster);
	for (unsigned int i = clusters->len; i--;)
		place_trampolines(&p, clusters->pdata[i]);

	sort_units(p.units);
	g_ptr_array_set_size(p.units, MIN(p.units->len, MAX_UNITS));
	for_each_item(unit, p.units)
		if (!unit->alone)
			copy_callees(&p, unit);
	return p.units;
}
