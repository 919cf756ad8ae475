// SPDX-License-Identifier: GPL-3.0-or-later
#include "groundwork.h"

/* A function is guided if it takes this much of the run, and all such together take the second. */
#define GUIDED_SHARE 0.0002
#define WORTHWHILE_SHARE 0.05
/* What inlining saves on a call, and the part of the run that it must save on one and on all. */
#define CALL_NS 1.5
#define CALL_SHARE 0.0002
#define WORTHWHILE_CALL_SHARE 0.005
/* A callee with fewer instructions a call gains more from being inlined than from versions. */
#define INLINED_INSTRUCTIONS 100

void groundwork_init(struct groundwork *groundwork)
{
	groundwork->guided = g_ptr_array_new();
	groundwork->lto_files = g_ptr_array_new();
}

static void choose_guided(GPtrArray *guided, const struct graph *graph, GPtrArray *units)
{
	g_autoptr(GHashTable) timed = g_hash_table_new(NULL, NULL);
	struct function *function;
	const struct unit *unit;
	double total = 0;

	for_each_item(unit, units)
		if (!unit->fixed)
			g_hash_table_add(timed, (void *)unit->root);
	for_each_item(function, graph->functions) {
		if (function->refusal || function->share < GUIDED_SHARE ||
		    g_hash_table_contains(timed, function))
			continue;
		g_ptr_array_add(guided, function);
		total += function->share;
	}
	if (total < WORTHWHILE_SHARE)
		g_ptr_array_set_size(guided, 0);
}

static bool is_worth_inlining(const struct function *caller, const struct call *call)
{
	const struct function *callee = call->callee;

	return caller->file && callee->file && strcmp(caller->file, callee->file) &&
	       !caller->refusal && !callee->refusal &&
	       !(callee->flags & SBO_PROFILE_INTERPOSABLE) && call->rate * CALL_NS >= CALL_SHARE;
}

static void add_file(GPtrArray *files, const char *file)
{
	if (!g_ptr_array_find_with_equal_func(files, file, g_str_equal, NULL))
		g_ptr_array_add(files, (void *)file);
}

/* Sets, for each function, the calls a nanosecond that LTO could inline. */
static void choose_files(GPtrArray *files, const struct graph *graph, double *inlined_rates)
{
	const struct function *caller;
	const struct call *call;
	double total = 0;

	for_each_item(caller, graph->functions) {
		for_each_item(call, caller->calls) {
			if (!is_worth_inlining(caller, call))
				continue;
			add_file(files, caller->file);
			add_file(files, call->callee->file);
			inlined_rates[call->callee->index] += call->rate;
			total += call->rate * CALL_NS;
		}
	}
	if (total < WORTHWHILE_CALL_SHARE)
		g_ptr_array_set_size(files, 0);
}

void groundwork_choose(struct groundwork *groundwork, const struct graph *graph, GPtrArray *units)
{
	g_autofree double *inlined_rates = g_new0(double, graph->functions->len);
	struct unit *unit;

	groundwork->allowed = true;
	choose_guided(groundwork->guided, graph, units);
	choose_files(groundwork->lto_files, graph, inlined_rates);
	for_each_item(unit, units) {
		double instructions = unit->share / unit->rate * graph->instruction_rate;

		if (groundwork->lto_files->len && unit->fixed && !unit->alone &&
		    instructions < INLINED_INSTRUCTIONS &&
		    inlined_rates[unit->root->index] > unit->rate / 2)
			unit_leave_alone(unit, "a trampoline would keep it from being inlined");
	}
}

/* No single one has to be measurably faster, since taking this costs no code. */
static bool profile_helps(const struct unit *unit, const struct input_set *inputs)
{
	const struct candidate *candidate;
	double saving = 0;

	for_each_item(candidate, unit->candidates) {
		if (candidate->rejected)
			return false;
		if (candidate->recipe.profile == PROFILE_ALL && !candidate->recipe.tweaks &&
		    candidate->rounds->len)
			saving += compare(unit, candidate, unit_base(unit), inputs).mean;
	}
	return saving > 0;
}

void groundwork_adopt(struct groundwork *groundwork, GPtrArray *units,
		      const struct input_set *inputs)
{
	const struct unit *unit;

	for_each_item(unit, units)
		if (groundwork->allowed && !unit->fixed && !unit->lineup->len &&
		    profile_helps(unit, inputs))
			g_ptr_array_add(groundwork->guided, (void *)unit->root);
}

bool groundwork_exists(const struct groundwork *groundwork)
{
	return groundwork->guided->len || groundwork->lto_files->len;
}

bool groundwork_abandon(struct groundwork *groundwork)
{
	bool existed = groundwork_exists(groundwork);

	groundwork->allowed = false;
	g_ptr_array_set_size(groundwork->guided, 0);
	g_ptr_array_set_size(groundwork->lto_files, 0);
	return existed;
}

void groundwork_clear(struct groundwork *groundwork)
{
	g_ptr_array_unref(groundwork->guided);
	g_ptr_array_unref(groundwork->lto_files);
}
