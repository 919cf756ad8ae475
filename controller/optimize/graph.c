// SPDX-License-Identifier: GPL-3.0-or-later
#include "graph.h"

/*
 * A run that seems slower than this spent the rest of its time in the kernel or in
 * code that was not counted, which should not make its calls look long.
 */
#define MAX_NS_PER_INSTRUCTION 0.5

struct builder {
	struct graph *graph;
	/* Sets of struct function. @exported has those that a symbol alone finds. */
	GHashTable *by_place;
	GHashTable *exported;
	/* From the indexes of a caller and its callee to struct call. */
	GHashTable *calls;
};

static guint hash_symbol(gconstpointer function)
{
	return g_str_hash(((const struct function *)function)->symbol);
}

static gboolean same_symbol(gconstpointer a, gconstpointer b)
{
	return g_str_equal(((const struct function *)a)->symbol,
			   ((const struct function *)b)->symbol);
}

static guint hash_place(gconstpointer function)
{
	return hash_symbol(function) ^ g_str_hash(((const struct function *)function)->file ?: "");
}

static gboolean same_place(gconstpointer a, gconstpointer b)
{
	return same_symbol(a, b) &&
	       !g_strcmp0(((const struct function *)a)->file, ((const struct function *)b)->file);
}

static struct function *find(GHashTable *set, const char *symbol, const char *file)
{
	return g_hash_table_lookup(set, &(struct function){ .symbol = symbol, .file = file });
}

static void function_free(void *item)
{
	struct function *function = item;

	g_ptr_array_unref(function->calls);
	g_free(function->shares);
	g_free(function);
}

static void add_function(struct builder *builder, const struct sbo_profile_function *counted)
{
	struct function *function = find(builder->by_place, counted->symbol, counted->file);

	if (function)
		return;
	function = g_new(struct function, 1);
	*function = (struct function){
		.symbol = counted->symbol,
		.file = counted->file,
		.refusal = counted->refusal,
		.flags = counted->flags,
		.size = MAX(counted->size, 1),
		.index = builder->graph->functions->len,
		.shares = g_new0(double, builder->graph->nr_inputs),
		.calls = g_ptr_array_new_with_free_func(g_free),
	};
	g_ptr_array_add(builder->graph->functions, function);
	g_hash_table_add(builder->by_place, function);
	if (function->flags & (SBO_PROFILE_PUBLIC | SBO_PROFILE_COMDAT))
		g_hash_table_add(builder->exported, function);
}

static void add_call(struct builder *builder, struct function *caller,
		     const struct sbo_profile_call *counted, double rate)
{
	struct function *callee = NULL;
	struct call *call;
	guint64 pair;

	if (counted->same_file)
		callee = find(builder->by_place, counted->symbol, caller->file);
	callee = callee ?: find(builder->exported, counted->symbol, NULL);
	if (!callee)
		return;

	pair = (guint64)caller->index * builder->graph->functions->len + callee->index;
	call = g_hash_table_lookup(builder->calls, &pair);
	if (!call) {
		call = g_new0(struct call, 1);
		call->callee = callee;
		call->copyable = counted->same_file && !caller->refusal && !callee->refusal &&
				 !(callee->flags & SBO_PROFILE_INTERPOSABLE);
		g_ptr_array_add(caller->calls, call);
		g_hash_table_insert(builder->calls, g_memdup2(&pair, sizeof(pair)), call);
	}
	call->rate += rate;
}

double profile_cost(const struct sbo_profile *profile)
{
	double cost = 0;

	sbo_for_each(function, &profile->functions)
		cost += function->cost;
	return cost;
}

static void add_input(struct builder *builder, const struct sbo_profile *profile, double cpu_ns,
		      unsigned int input)
{
	struct graph *graph = builder->graph;
	double cost = MAX(profile_cost(profile), 1);
	double rate = 1 / CLAMP(cpu_ns, 1, cost * MAX_NS_PER_INSTRUCTION) / graph->nr_inputs;

	graph->run_ns += rate;
	graph->instruction_rate += cost * rate;
	sbo_for_each(counted, &profile->functions) {
		struct function *function = find(builder->by_place, counted->symbol, counted->file);

		function->shares[input] += counted->cost / cost;
		function->share += counted->cost / cost / graph->nr_inputs;
		if (counted->counts.len)
			function->rate += counted->counts.items[0] * rate;
		sbo_for_each(call, &counted->calls)
			add_call(builder, function, call, call->count * rate);
	}
}

struct graph *graph_new(const struct sbo_profile *profiles, const double *cpu_ns,
			unsigned int nr_inputs)
{
	g_autoptr(GHashTable) by_place = g_hash_table_new(hash_place, same_place);
	g_autoptr(GHashTable) exported = g_hash_table_new(hash_symbol, same_symbol);
	g_autoptr(GHashTable) calls =
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	struct graph *graph = g_new0(struct graph, 1);
	struct builder builder = { graph, by_place, exported, calls };

	graph->functions = g_ptr_array_new_with_free_func(function_free);
	graph->nr_inputs = nr_inputs;
	for (unsigned int i = 0; i < nr_inputs; i++)
		sbo_for_each(counted, &profiles[i].functions)
			add_function(&builder, counted);
	for (unsigned int i = 0; i < nr_inputs; i++)
		add_input(&builder, &profiles[i], cpu_ns[i], i);
	graph->run_ns = 1 / graph->run_ns;
	return graph;
}

void graph_free(struct graph *graph)
{
	if (!graph)
		return;
	g_ptr_array_unref(graph->functions);
	g_free(graph);
}

static int larger_share_first(gconstpointer a, gconstpointer b)
{
	double left = (*(struct function *const *)a)->share;
	double right = (*(struct function *const *)b)->share;

	return (left < right) - (left > right);
}

GPtrArray *graph_by_share(const struct graph *graph)
{
	GPtrArray *sorted = g_ptr_array_new();

	g_ptr_array_extend(sorted, graph->functions, NULL, NULL);
	g_ptr_array_sort(sorted, larger_share_first);
	return sorted;
}
