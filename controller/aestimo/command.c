// SPDX-License-Identifier: GPL-3.0-or-later

#include "commands.h"
#include "common/cli.h"
#include "subcommands.h"

static const struct cli_command subcommands[] = {
	{ "run", aestimo_run, "Train on each input, and time every build on every input" },
	{ "metrics", aestimo_metrics, "Compare decision logs" },
	{ "job", aestimo_job, "Time the builds on one input; --launcher runs this" },
	{},
};

static const struct cli_help help = {
	.summary = "Show how much profile-guided optimisation depends on its training input.",
	.examples = "  sboctl aestimo run --build make --clean 'make clean' --run './prog {}' \\\n"
		    "      --out study inputs/*\n"
		    "  sboctl aestimo metrics --static static.log music.log speech.log\n",
};

int cmd_aestimo(int argc, char **argv)
{
	return cli_dispatch(&help, subcommands, argc, argv);
}
