// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>
#include <string.h>

#include "common/cli.h"
#include "metrics.h"
#include "options.h"

#define MAX_INPUTS 200
#define MAX_ROUNDS 1000
#define MAX_JOBS MAX_INPUTS

static const struct cli_help help = {
	.arguments = "INPUT...",
	.summary =
		"Build with PGO trained on each input, time every build on every input, and say\n"
		"what to train on. The same command resumes an experiment that was cut short.",
	.examples = "  sboctl aestimo run --build make --clean 'make clean' --run './prog {}' \\\n"
		    "      --out study inputs/*\n"
		    "  sboctl aestimo run ... --fail-below 0.95 --json inputs/*\n"
		    "  sboctl aestimo run ... --launcher 'srun --exclusive' inputs/*\n"
		    "  sboctl aestimo run ... --launcher 'parallel -j1 -S node1,node2' inputs/*\n",
};

static bool check_inputs(const struct workload *workload, GError **error)
{
	if (workload->n_inputs < 2)
		return set_error(error,
				 "name at least two inputs, so that there is a choice to study");
	if (workload->n_inputs > MAX_INPUTS)
		return set_error(error,
				 "the work grows with the square of the inputs; name at most %d",
				 MAX_INPUTS);
	for (unsigned int i = 0; i < workload->n_inputs; i++)
		for (unsigned int j = 0; j < i; j++)
			if (g_str_equal(workload->inputs[i], workload->inputs[j]))
				return set_error(error, "input '%s' is named twice",
						 workload->inputs[i]);
	return true;
}

static bool check_launcher(const struct run_options *options, GError **error)
{
	if (options->jobs < 1 || options->jobs > MAX_JOBS)
		return set_error(error, "--jobs must be from 1 to %d", MAX_JOBS);
	if (!options->launcher)
		return true;
	if (!g_shell_parse_argv(options->launcher, NULL, NULL, NULL))
		return set_error(error,
				 "--launcher must be a command, such as 'srun' or 'parallel'");
	for (char **output = options->workload.outputs; output && *output; output++)
		if (!strstr(*output, "{}") && !g_str_equal(*output, "-"))
			return set_error(
				error,
				"jobs that run at once would all write '%s'; put {} in its name",
				*output);
	return true;
}

static bool parse_ratio(const char *text, double *ratio, GError **error)
{
	char *end;

	*ratio = text ? g_ascii_strtod(text, &end) : NAN;
	if (text && (*end || !isfinite(*ratio) || *ratio <= 0))
		return set_error(error, "--fail-below takes a speed ratio such as 0.95, not '%s'",
				 text);
	return true;
}

bool run_options_parse(struct run_options *options, char **argv, GError **error)
{
	g_autofree char *cut = NULL, *fail_below = NULL;
	const GOptionEntry entries[] = {
		CLI_TEXT("out", &options->out, "DIR", "Keep builds, logs, times and reports here"),
		CLI_INT("runs", &options->rounds, "N",
			"Runs of each build on each input (default 5)"),
		CLI_FLAG("in-turn", &options->in_turn,
			 "Time builds one by one, never sharing a CPU"),
		CLI_TEXT(
			"fail-below", &fail_below, "RATIO",
			"Exit 1 if PGO runs some input at less than RATIO of the speed without it"),
		CLI_CUT(&cut),
		CLI_TEXT("launcher", &options->launcher, "COMMAND",
			 "Hand the timing of each input to srun or GNU parallel"),
		CLI_INT("jobs", &options->jobs, "N",
			"Copies of srun to start at once (default 16)"),
		CLI_JSON(&options->json),
		{},
	};

	*options = (struct run_options){ .argv = g_strdupv(argv), .rounds = 5, .jobs = 16 };
	workload_parse(&options->workload, &help, entries, argv);
	if (!options->out || !*options->out)
		return set_error(error, "--out must name a folder for the results");
	if (options->rounds < 2 || options->rounds > MAX_ROUNDS)
		return set_error(error,
				 "--runs must be from 2 to %d; one run cannot show the noise",
				 MAX_ROUNDS);
	return check_inputs(&options->workload, error) && check_launcher(options, error) &&
	       parse_cut(cut, &options->cut, error) &&
	       parse_ratio(fail_below, &options->fail_below, error);
}

void run_options_clear(struct run_options *options)
{
	workload_clear(&options->workload);
	g_strfreev(options->argv);
	g_free(options->out);
	g_free(options->launcher);
}
