// SPDX-License-Identifier: GPL-3.0-or-later
#include <string.h>

#include "unit.h"

static void candidate_free(void *item)
{
	struct candidate *candidate = item;

	g_ptr_array_unref(candidate->rounds);
	g_free(candidate);
}

struct unit *unit_new(const struct function *root)
{
	struct unit *unit = g_new0(struct unit, 1);

	unit->root = root;
	unit->name = g_strdup(root->symbol);
	unit->size = root->size;
	unit->callees = g_ptr_array_new();
	unit->candidates = g_ptr_array_new_with_free_func(candidate_free);
	unit->lineup = g_ptr_array_new_with_free_func(g_free);
	unit_candidate(unit, &(struct recipe){});
	return unit;
}

void unit_free(void *item)
{
	struct unit *unit = item;

	g_ptr_array_unref(unit->lineup);
	g_ptr_array_unref(unit->candidates);
	g_ptr_array_unref(unit->callees);
	g_free(unit->alone);
	g_free(unit->name);
	g_free(unit);
}

static int larger_unit_first(gconstpointer a, gconstpointer b)
{
	double left = (*(struct unit *const *)a)->share;
	double right = (*(struct unit *const *)b)->share;

	return (left < right) - (left > right);
}

void sort_units(GPtrArray *units)
{
	g_ptr_array_sort(units, larger_unit_first);
}

struct candidate *unit_candidate(struct unit *unit, const struct recipe *recipe)
{
	struct candidate *candidate;

	for_each_item(candidate, unit->candidates)
		if (recipe_equal(&candidate->recipe, recipe))
			return candidate;
	candidate = g_new0(struct candidate, 1);
	candidate->recipe = *recipe;
	candidate->rounds = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(unit->candidates, candidate);
	return candidate;
}

struct entry *unit_entry(const struct unit *unit, const struct candidate *candidate)
{
	struct entry *entry;

	for_each_item(entry, unit->lineup)
		if (entry->candidate == candidate)
			return entry;
	return NULL;
}

struct entry *unit_entry_named(const struct unit *unit, const char *name)
{
	struct entry *entry;

	for_each_item(entry, unit->lineup)
		if (g_str_equal(entry->name, name))
			return entry;
	return NULL;
}

void unit_line_up(struct unit *unit, struct candidate *candidate)
{
	struct entry *entry;

	if (candidate->rejected || unit_entry(unit, candidate))
		return;
	entry = g_new0(struct entry, 1);
	entry->candidate = candidate;
	g_ptr_array_add(unit->lineup, entry);
}

void unit_clear_lineup(struct unit *unit)
{
	g_ptr_array_set_size(unit->lineup, 0);
	memset(unit->start, 0, sizeof(unit->start));
}

void unit_reject(struct unit *unit, struct candidate *candidate)
{
	candidate->rejected = true;
	if (unit->best == candidate)
		unit->best = NULL;
}

void unit_leave_alone(struct unit *unit, const char *reason)
{
	unit_clear_lineup(unit);
	if (!unit->alone)
		unit->alone = g_strdup(reason);
}
