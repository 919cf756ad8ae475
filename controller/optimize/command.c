// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl optimize: its command line, and the order of its steps. */
#include <sbo/isa.h>
#include <sbo/parse.h>

#include "commands.h"
#include "common/progress.h"
#include "common/tree.h"
#include "session.h"

#define DEFAULT_BUDGET_SECONDS 240
#define MAX_BUDGET_SECONDS 86400
#define BUILTIN_PRESETS "lib/sbo/presets"

static const struct cli_help help = {
	.arguments = "[INPUT...]",
	.summary =
		"Make the project in this directory faster. It finds the hot functions, tries many\n"
		"ways to compile each, and keeps the best in one portable build. It leaves that\n"
		"build in place, with " PLAN_NAME " to repeat it. Inputs should be typical, of\n"
		"every kind that matters, and run for 0.1 to 2 seconds each.",
	.examples =
		"  sboctl optimize --build make --clean 'make clean' --run './prog {}' inputs/*\n"
		"  sboctl optimize --build 'ninja -C b' --clean 'ninja -C b clean' --run b/bench\n"
		"  make CC=\"sbo-cc -fmultiver_plan=$PWD/" PLAN_NAME
		"\"    # the same build again\n",
};

static bool parse_budget(const char *text, double *seconds)
{
	static const struct {
		const char *suffix;
		double seconds;
	} units[] = { { "", 1 }, { "s", 1 }, { "m", 60 }, { "min", 60 }, { "h", 3600 } };
	char *suffix;
	double number = g_ascii_strtod(text, &suffix);

	for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
		*seconds = number * units[i].seconds;
		if (g_str_equal(suffix, units[i].suffix))
			return *seconds >= 1 && *seconds <= MAX_BUDGET_SECONDS;
	}
	return false;
}

static struct cookbook *read_presets(const char *own_folder, const char *versions, GError **error)
{
	g_autofree char *builtin = tree_path(BUILTIN_PRESETS);
	g_auto(GStrv) only = versions ? g_strsplit(versions, ",", -1) : NULL;
	const char *const folders[] = { builtin, own_folder, NULL };
	const char *limit = g_getenv(SBO_ENV_MAX_ISA);
	unsigned int isa = SBO_NR_ISA_LEVELS;
	const char *problem = limit && *limit ? sbo_parse_isa(limit, &isa) : NULL;

	if (problem) {
		set_error(error, SBO_ENV_MAX_ISA "=%s: %s", limit, problem);
		return NULL;
	}
	for (char **name = only; name && *name; name++)
		g_strstrip(*name);
	return cookbook_read(folders, (const char *const *)only, THIS_MACHINE,
			     MIN(isa, sbo_detect_isa()), error);
}

static int report_failure(const struct session *session, GError *error)
{
	progress_end();
	cli_fail("%s", error->message);
	g_clear_error(&error);
	if (session->project && !project_restore(session->project, &error))
		cli_fail("%s", error->message);
	g_clear_error(&error);
	return EXIT_FAILURE;
}

static int optimize(const struct optimize_options *options, const struct cookbook *book)
{
	struct session session = { .options = options, .book = book };
	int status = EXIT_SUCCESS;
	GError *error = NULL;

	if (session_open(&session, &error) && survey(&session, &error) &&
	    search(&session, &error) && finish(&session, &error))
		print_summary(&session);
	else
		status = report_failure(&session, error);
	session_close(&session);
	return status;
}

int cmd_optimize(int argc G_GNUC_UNUSED, char **argv)
{
	struct optimize_options options = { .budget_seconds = DEFAULT_BUDGET_SECONDS };
	g_autofree char *budget = NULL;
	g_autofree char *versions = NULL;
	const GOptionEntry entries[] = {
		CLI_TEXT("budget", &budget, "TIME",
			 "Aim to finish within TIME, such as 90s or 20m; the default is 4m"),
		CLI_TEXT("versions", &versions, "LIST",
			 "Try only these presets; keep any that this CPU cannot run"),
		CLI_TEXT("presets", &options.presets, "DIR", "Also use the presets in DIR"),
		CLI_FLAG("relaxed-fp", &options.relaxed_fp,
			 "Also version floating point that your flags let GCC rearrange"),
		CLI_FLAG("verbose", &options.verbose, "Show every trial of every round"),
		CLI_JSON(&options.json),
		{},
	};
	g_autoptr(GError) error = NULL;
	struct cookbook *book = NULL;
	int status;

	workload_parse(&options.workload, &help, entries, argv);
	if (budget && !parse_budget(budget, &options.budget_seconds))
		set_error(&error, "--budget takes a time from 1s to 24h, such as 90s or 20m");
	else
		book = read_presets(options.presets, versions, &error);
	options.only_versions = versions;
	status = book ? optimize(&options, book) : cli_usage_error("%s", error->message);

	cookbook_free(book);
	g_free(options.presets);
	workload_clear(&options.workload);
	return status;
}
