// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl events: the counters that a rule can name. */
#include <string.h>

#include "commands.h"
#include "common/cli.h"
#include "counters.h"
#include "fields.h"

static bool matches(const json_t *counter, char **words)
{
	for (; *words; words++) {
		if (!strcasestr(field_text(counter, "name"), *words) &&
		    !strcasestr(field_text(counter, "description"), *words))
			return false;
	}
	return true;
}

static void print_events(const json_t *facts)
{
	struct libscols_table *table;

	if (!field_length(facts, "events")) {
		puts("No counter matches. 'sboctl events' lists them all.");
		return;
	}
	table = table_new("NAME", "SOURCE", "DESCRIPTION", NULL);
	field_for_each(event, facts, "events") {
		struct libscols_line *row = table_row(table);

		table_cell(row, "%s", field_text(event, "name"));
		table_cell(row, "%s", field_text(event, "source"));
		table_cell(row, "%s", field_text(event, "description"));
	}
	table_print(table, stdout);
	if (!field_flag(facts, "pmu"))
		cli_warn("this machine has no PMU, so rules on hardware events stay inactive");
}

int cmd_events(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.arguments = "[WORD...]",
		.summary =
			"List the counters that a scenario can use: the module's own, and those that\n"
			"libpfm4 knows for this CPU. With words, list those that mention them all.",
		.examples = "  sboctl events\n"
			    "  sboctl events branch miss\n",
	};
	gboolean json = FALSE;
	const GOptionEntry options[] = { CLI_JSON(&json), {} };
	g_auto(GStrv) words = cli_parse(&help, options, argv);
	g_autoptr(json_t) all = counters_list();
	json_t *events = json_array(), *counter;
	size_t i;

	json_array_foreach(all, i, counter) {
		if (matches(counter, words))
			json_array_append(events, counter);
	}
	print_facts(json_pack("{s:b, s:o}", "pmu", machine_has_pmu("/"), "events", events), json,
		    print_events);
	return EXIT_SUCCESS;
}
