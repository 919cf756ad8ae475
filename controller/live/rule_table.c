// SPDX-License-Identifier: GPL-3.0-or-later
#include <errno.h>

#include "common/cli.h"
#include "counters.h"
#include "fields.h"
#include "module.h"
#include "rule_table.h"
#include "rules.h"

#define MAX_CHOSEN_COUNTERS (SBO_MAX_COUNTERS - SBO_NR_BUILTIN_COUNTERS)

static bool lacks(const json_t *table, const char *name)
{
	const json_t *counters = json_object_get(table, "counters");

	return *name && !field_flag(json_array_get(counters, find_named(counters, name)), "usable");
}

json_t *rule_table_get(GError **error)
{
	json_t *table = module_call(SBO_CMD_GET_RULES, NULL, error);

	if (!table)
		return NULL;
	json_object_update_missing_new(table, json_pack("{s:[]}", "rules"));
	field_for_each(counter, table, "counters")
		json_object_set_new(counter, "usable", json_boolean(field_flag(counter, "usable")));
	field_for_each(rule, table, "rules") {
		json_object_set_new(rule, "below", json_boolean(field_flag(rule, "below")));
		json_object_set_new(rule, "active", json_boolean(field_flag(rule, "usable")));
		json_object_del(rule, "usable");
	}
	return table;
}

void rule_table_print(const json_t *table)
{
	struct libscols_table *out;

	if (!field_length(table, "rules")) {
		puts("No scenario is defined. 'sboctl scenario add --shipped' adds the usual ones.");
		return;
	}
	out = table_new("SCENARIO", "RULE", "STATE", NULL);
	field_for_each(rule, table, "rules") {
		const char *counter = field_text(rule, "counter");
		struct libscols_line *row = table_row(out);

		table_cell(row, "%s", field_text(rule, "name"));
		table_cell_take(row, rule_condition(rule));
		if (field_flag(rule, "active"))
			table_cell(row, "active");
		else
			table_cell(row, "inactive: no %s counter",
				   lacks(table, counter) ? counter : field_text(rule, "per"));
	}
	table_print(out, stdout);
}

/* A counter that libpfm4 does not know is left out, so one file can serve unlike machines. */
static void need_counter(json_t *needed, json_t *warnings, const json_t *old, const char *name)
{
	g_autoptr(GError) error = NULL;
	json_t *counter;

	if (!*name || counter_is_builtin(name) || find_named(needed, name) >= 0)
		return;
	counter = json_copy(json_array_get(old, find_named(old, name))) ?:
			  counter_encode(name, &error);
	if (!counter) {
		json_object_set_new(warnings, name, json_text(error->message));
		return;
	}
	json_object_del(counter, "usable");
	json_array_append_new(needed, counter);
}

static bool choose_counters(json_t *table, json_t *warnings, GError **error)
{
	const json_t *old = json_object_get(table, "counters");
	json_t *needed = json_array();

	field_for_each(rule, table, "rules") {
		need_counter(needed, warnings, old, field_text(rule, "counter"));
		need_counter(needed, warnings, old, field_text(rule, "per"));
	}
	json_object_set_new(table, "counters", needed);
	if (json_array_size(needed) > MAX_CHOSEN_COUNTERS)
		return set_error(
			error,
			"the rules need %zu counters besides the module's own, and sbo.ko takes %d; remove some",
			json_array_size(needed), MAX_CHOSEN_COUNTERS);
	return true;
}

static bool edit_once(rule_edit edit, const void *data, GError **error)
{
	g_autoptr(json_t) table = rule_table_get(error), warnings = json_object(), reply = NULL;
	const char *name;
	json_t *warning;

	if (!table || !edit(json_object_get(table, "rules"), data, error) ||
	    !rules_fit(table, error) || !choose_counters(table, warnings, error))
		return false;
	field_for_each(rule, table, "rules")
		json_object_del(rule, "active");
	reply = module_call(SBO_CMD_SET_RULES, table, error);
	if (!reply)
		return false;
	json_object_foreach(warnings, name, warning)
		cli_warn("%s. Rules that use it are inactive.", json_string_value(warning));
	return true;
}

bool rule_table_edit(rule_edit edit, const void *data, GError **error)
{
	while (!edit_once(edit, data, error)) {
		if (!g_error_matches(*error, MODULE_ERROR, ESTALE))
			return false;
		g_clear_error(error);
	}
	return true;
}
