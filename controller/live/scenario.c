// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl scenario: the rules by which the module tells a thread's situation. */
#include "commands.h"
#include "common/cli.h"
#include "fields.h"
#include "rule_table.h"
#include "rules.h"

static bool add_rules(json_t *rules, const void *set, GError **error G_GNUC_UNUSED)
{
	field_for_each(rule, set, "rules") {
		ssize_t position = find_named(rules, field_text(rule, "name"));

		if (position >= 0)
			json_array_set(rules, position, rule);
		else
			json_array_append(rules, rule);
	}
	return true;
}

static bool replace_rules(json_t *rules, const void *set, GError **error)
{
	json_array_clear(rules);
	return add_rules(rules, set, error);
}

static bool remove_rules(json_t *rules, const void *names, GError **error)
{
	for (char *const *name = names; *name; name++) {
		if (json_array_remove(rules, find_named(rules, *name)))
			return set_error(error,
					 "no scenario is called '%s'; see 'sboctl scenario list'",
					 *name);
	}
	return true;
}

/* Shows the result, because a rule that was accepted may still be inactive. */
static int change_rules(rule_edit edit, const void *data, bool json)
{
	g_autoptr(GError) error = NULL;
	json_t *table = rule_table_edit(edit, data, &error) ? rule_table_get(&error) : NULL;

	if (!table)
		return cli_fail("%s", error->message);
	print_facts(table, json, rule_table_print);
	return EXIT_SUCCESS;
}

static json_t *pick_shipped(char **names, GError **error)
{
	g_autoptr(json_t) shipped = rules_shipped(), picked = json_array();
	const json_t *all = json_object_get(shipped, "rules");

	if (!*names)
		return g_steal_pointer(&shipped);
	for (; *names; names++) {
		if (json_array_append(picked, json_array_get(all, find_named(all, *names)))) {
			set_error(
				error,
				"no shipped rule is called '%s'; see 'sboctl scenario list --shipped'",
				*names);
			return NULL;
		}
	}
	return json_pack("{s:O}", "rules", picked);
}

static json_t *parse_typed(char **words, GError **error)
{
	json_t *rule = rule_parse(words, error);

	return rule ? json_pack("{s:[o]}", "rules", rule) : NULL;
}

static int scenario_add(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.arguments = "NAME COUNTER [per COUNTER] above|below X [until Y]",
		.summary =
			"Define a scenario, or redefine the one of that name. It starts when the rate or\n"
			"ratio passes X, and lasts until it is back at Y. A rate is in events for each\n"
			"second that the thread runs. 'sboctl events' lists the counters.",
		.examples =
			"  sudo sboctl scenario add faulting faults above 5000 until 1000\n"
			"  sudo sboctl scenario add stalled instructions per cycles below 0.5 until 0.8\n"
			"  sudo sboctl scenario add --shipped page-faults shared-cpu\n",
	};
	gboolean json = FALSE, shipped = FALSE;
	const GOptionEntry options[] = {
		CLI_FLAG("shipped", &shipped,
			 "Add the shipped rules with these names, or them all"),
		CLI_JSON(&json),
		{},
	};
	g_auto(GStrv) words = cli_parse(&help, options, argv);
	g_autoptr(GError) error = NULL;
	g_autoptr(json_t) set = shipped ? pick_shipped(words, &error) : parse_typed(words, &error);

	if (error)
		return cli_usage_error("%s", error->message);
	return change_rules(add_rules, set, json);
}

static int scenario_remove(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.arguments = "NAME...",
		.summary = "Remove scenarios, and the counters that only they used.",
		.examples = "  sudo sboctl scenario remove faulting\n"
			    "  sudo sboctl scenario remove --all\n",
	};
	gboolean json = FALSE, all = FALSE;
	const GOptionEntry options[] = { CLI_FLAG("all", &all, "Remove every scenario"),
					 CLI_JSON(&json),
					 {} };
	g_auto(GStrv) names = cli_parse(&help, options, argv);

	if (all ? names[0] != NULL : !names[0])
		return cli_usage_error("name the scenarios to remove, or give --all");
	return all ? change_rules(replace_rules, NULL, json) :
		     change_rules(remove_rules, names, json);
}

static void print_as_file(const json_t *set)
{
	rules_write(set, stdout);
}

static int scenario_load(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.arguments = "FILE",
		.summary =
			"Replace all the rules with those in a file. If it has a mistake, nothing changes.",
		.examples = "  sudo sboctl scenario load /etc/sbo/scenarios.rules\n"
			    "  sboctl scenario load --dry-run my.rules\n",
	};
	gboolean json = FALSE, dry_run = FALSE;
	const GOptionEntry options[] = {
		CLI_FLAG("dry-run", &dry_run, "Only read the file and print its rules"),
		CLI_JSON(&json),
		{},
	};
	g_auto(GStrv) files = cli_parse(&help, options, argv);
	g_autoptr(GError) error = NULL;
	g_autoptr(json_t) set = NULL;

	if (g_strv_length(files) != 1)
		return cli_usage_error("name one file of rules");
	set = rules_read(files[0], &error);
	if (!set)
		return cli_fail("%s", error->message);
	if (!dry_run)
		return change_rules(replace_rules, set, json);
	print_facts(json_incref(set), json, print_as_file);
	return EXIT_SUCCESS;
}

static int scenario_list(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.summary =
			"List the rules. One whose counter this machine lacks is inactive: neither true\n"
			"nor false. 'sboctl top' shows which hold for each thread.",
		.examples = "  sboctl scenario list\n"
			    "  sboctl scenario list --export >my.rules\n",
	};
	gboolean json = FALSE, shipped = FALSE, export = FALSE;
	const GOptionEntry options[] = {
		CLI_FLAG("export", &export, "Print a file that 'sboctl scenario load' reads"),
		CLI_FLAG("shipped", &shipped, "Export the shipped rules, not those in force"),
		CLI_JSON(&json),
		{},
	};
	g_autoptr(GError) error = NULL;
	json_t *set;

	g_strfreev(cli_parse(&help, options, argv));
	set = shipped ? rules_shipped() : rule_table_get(&error);
	if (error)
		return cli_fail("%s", error->message);
	print_facts(set, json, shipped || export ? print_as_file : rule_table_print);
	return EXIT_SUCCESS;
}

int cmd_scenario(int argc, char **argv)
{
	static const struct cli_help help = {
		.summary =
			"Define scenarios as thresholds on counters. sbo.ko judges them for each thread,\n"
			"and programs remember which version wins in each. Changing them needs root.",
		.examples = "  sudo sboctl scenario add --shipped\n"
			    "  sudo sboctl scenario add faulting faults above 5000 until 1000\n"
			    "  sboctl scenario list\n",
	};
	static const struct cli_command commands[] = {
		{ "add", scenario_add, "Define a scenario" },
		{ "list", scenario_list, "List the rules, and say which are inactive" },
		{ "remove", scenario_remove, "Remove scenarios" },
		{ "load", scenario_load, "Replace all the rules with those in a file" },
		{},
	};

	return cli_dispatch(&help, commands, argc, argv);
}
