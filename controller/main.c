// SPDX-License-Identifier: GPL-3.0-or-later
#include <errno.h>
#include <locale.h>
#include <stdio.h>

#include "commands.h"
#include "common/cli.h"

static const struct cli_command commands[] = {
	/* Building */
	{ "optimize", cmd_optimize, "Make the project in this directory faster" },
	{ "build", cmd_build, "Build it again from the plan, with no training" },
	{ "aestimo", cmd_aestimo, "Show whether PGO's training input can be trusted" },

	/* Running */
	{ "inspect", cmd_inspect, "Show the versions in a file, and what they cost" },
	{ "run", cmd_run, "Run a program, then show what it chose and why" },

	/* With sbo.ko */
	{ "status", cmd_status, "Show the module's policy, counters and rules" },
	{ "set-policy", cmd_set_policy, "Set the policy, for the system or one process" },
	{ "top", cmd_top, "Watch each thread's scenarios, counters and versions" },
	{ "monitor", cmd_monitor, "Print switches and scenario changes as they happen" },
	{ "scenario", cmd_scenario, "Add, list, remove or load scenario rules" },
	{ "events", cmd_events, "List and search the counters that rules can use" },

	{ "doctor", cmd_doctor, "Check the installation and the machine, and give remedies" },
	{},
};

static const struct cli_help help = {
	.summary =
		"Build programs whose hot functions have several versions, and control which runs.",
	.examples =
		"  sboctl optimize --build make --clean 'make clean' --run './prog {}' inputs/*\n"
		"  sboctl run -- ./prog input\n"
		"  sboctl doctor\n",
};

int main(int argc, char **argv)
{
	int status;

	/* The character set alone: numbers in plans, logs and JSON always have a point. */
	setlocale(LC_CTYPE, "");
	g_set_prgname("sboctl");

	status = cli_dispatch(&help, commands, argc, argv);
	if (fflush(stdout) || ferror(stdout))
		return cli_fail("cannot write to standard output: %s", g_strerror(errno));
	return status;
}
