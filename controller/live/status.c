// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl status: the module's settings, counters and rules. */
#include <string.h>

#include "commands.h"
#include "common/cli.h"
#include "fields.h"
#include "module.h"
#include "rule_table.h"

static void print_setting(const char *label, const char *value)
{
	print_safe(stdout, "%-10s %s\n", label, value);
}

static void print_duration(const char *label, double ns)
{
	g_autofree char *text = format_duration(ns);

	print_setting(label, ns ? text : "the policy's default");
}

static void print_status(const json_t *status)
{
	const char *score = field_text(status, "score");

	print_setting("Policy:", field_text(status, "policy"));
	print_setting("Set for:", strcmp(field_text(status, "scope"), "system") ? "this process" :
										  "the system");
	print_duration("T1:", field_number(status, "t1_ns"));
	print_duration("T2:", field_number(status, "t2_ns"));
	print_setting("Score:", strcmp(score, "unset") ? score : "the policy's default");
	print_duration("Tick:", field_number(status, "tick_ns"));
	printf("%-10s %.0f attached\n", "Threads:", field_number(status, "attached"));
	printf("%-10s", "Counters:");
	field_for_each(counter, status, "counters")
		print_safe(stdout, "%s %s%s", counter_index ? "," : "", field_text(counter, "name"),
			   field_flag(counter, "usable") ? "" : " (not on this machine)");
	puts("\n");
	rule_table_print(status);
}

int cmd_status(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.summary =
			"Show the policy, T1 and T2, the counters and the scenario rules. Needs sbo.ko.",
		.examples = "  sboctl status\n"
			    "  sboctl status --pid 1234 --json\n",
	};
	gboolean json = FALSE;
	g_autofree char *pid = NULL;
	const GOptionEntry options[] = {
		CLI_TEXT("pid", &pid, "PID", "Show the settings in force for this process"),
		CLI_JSON(&json),
		{},
	};
	g_autoptr(json_t) request = NULL, status = NULL, table = NULL;
	g_autoptr(GError) error = NULL;
	g_autofree char *policy = NULL;

	g_strfreev(cli_parse(&help, options, argv));
	if (pid)
		request = json_pack("{s:i}", "pid", cli_pid(pid));
	status = module_call(SBO_CMD_GET_POLICY, request, &error);
	table = status ? rule_table_get(&error) : NULL;
	if (!table)
		return cli_fail("%s", error->message);

	policy = module_policy_name(status);
	json_object_set_new(status, "policy", json_text(policy));
	json_object_update(status, table);
	print_facts(json_incref(status), json, print_status);
	return EXIT_SUCCESS;
}
