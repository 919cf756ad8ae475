// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl doctor: what works on this machine, and how to get the rest. */
#include <string.h>

#include "checks.h"
#include "commands.h"
#include "common/cli.h"
#include "fields.h"

/* Where findings start: after a status and a name. */
#define INDENT "                     "

static void print_indented(const char *lead, const char *text)
{
	g_autoptr(GString) lines = g_string_new(text);

	g_string_replace(lines, "\n", "\n" INDENT, 0);
	if (*text)
		print_safe(stdout, "%s%s\n", lead, lines->str);
}

static bool any_is(const json_t *facts, const char *status)
{
	field_for_each(check, facts, "checks") {
		if (!strcmp(field_text(check, "status"), status))
			return true;
	}
	return false;
}

static enum colour colour_of(const char *status)
{
	if (!strcmp(status, CHECK_OK))
		return COLOUR_GREEN;
	return strcmp(status, CHECK_BROKEN) ? COLOUR_YELLOW : COLOUR_RED;
}

static void print_checks(const json_t *facts)
{
	field_for_each(check, facts, "checks") {
		const char *status = field_text(check, "status");

		printf("%s%-8s%s %-12s", colour_code(stdout, colour_of(status)), status,
		       colour_code(stdout, COLOUR_RESET), field_text(check, "name"));
		print_indented("", field_text(check, "finding"));
		print_indented("         remedy:     ", field_text(check, "remedy"));
		print_indented("         until then: ", field_text(check, "without"));
	}
	if (any_is(facts, CHECK_BROKEN))
		puts("\nMend what is broken. What is only limited is optional.");
	else if (any_is(facts, CHECK_LIMITED))
		puts("\nSBO is ready to optimise programs. What is limited is optional.");
	else
		puts("\nEverything works.");
}

int cmd_doctor(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.summary =
			"Check the compiler, the plugin, the SBO_* variables, the module, its device,\n"
			"Secure Boot, the PMU and the container, and give the remedy for each. It fails\n"
			"only for the first three: SBO works without the others.",
		.examples = "  sboctl doctor\n"
			    "  sboctl doctor --json\n",
	};
	gboolean json = FALSE;
	const GOptionEntry options[] = { CLI_JSON(&json), {} };
	json_t *checks, *facts;
	bool broken;

	g_strfreev(cli_parse(&help, options, argv));
	checks = json_array();
	check_toolchain(checks);
	check_machine(checks, "/");
	facts = json_pack("{s:o}", "checks", checks);
	broken = any_is(facts, CHECK_BROKEN);
	print_facts(facts, json, print_checks);
	return broken ? EXIT_FAILURE : EXIT_SUCCESS;
}
