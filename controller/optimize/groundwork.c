// SPDX-License-Identifier: GPL-3.0-or-later
#include "groundwork.h"

/* A function is guided if it takes this much of the run, and all such together take the second. */
#define GUIDED_SHARE 0.0002
#define WORTHWHILE_SHARE 0.05

void groundwork_init(struct groundwork *groundwork)
{
	groundwork->guided = g_ptr_array_new();
}

void groundwork_choose(struct groundwork *groundwork, const struct graph *graph, GPtrArray *units)
{
	g_autoptr(GHashTable) timed = g_hash_table_new(NULL, NULL);
	struct function *function;
	const struct unit *unit;
	double total = 0;

	groundwork->allowed = true;
	for_each_item(unit, units)
		if (!unit->fixed)
			g_hash_table_add(timed, (void *)unit->root);
	for_each_item(function, graph->functions) {
		if (function->refusal || function->share < GUIDED_SHARE ||
		    g_hash_table_contains(timed, function))
			continue;
		g_ptr_array_add(groundwork->guided, function);
		total += function->share;
	}
	if (total < WORTHWHILE_SHARE)
		g_ptr_array_set_size(groundwork->guided, 0);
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
	return groundwork->guided->len;
}

bool groundwork_abandon(struct groundwork *groundwork)
{
	bool existed = groundwork_exists(groundwork);

	groundwork->allowed = false;
	g_ptr_array_set_size(groundwork->guided, 0);
	return existed;
}

void groundwork_clear(struct groundwork *groundwork)
{
	g_ptr_array_unref(groundwork->guided);
}
