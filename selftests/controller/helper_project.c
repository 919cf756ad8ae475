// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Drives controller/common as optimize and aestimo do: makes the plain build and one for each
 * --flag, saves them, restores the tree, and times them on every input. Prints what happened.
 */
#include <stdio.h>

#include "common/output.h"
#include "common/timing.h"

#define MAX_BUILDS 4

static struct workload workload;
static struct variant variants[MAX_BUILDS];
static unsigned int n_variants;
static char **flags;
static int rounds = 1;
static gboolean once;

static bool add_build(struct project *project, const char *flag, GError **error)
{
	const char *words[] = { flag, NULL };
	struct build_recipe recipe = { .flags = words };
	g_autofree char *name = g_strdup_printf("build-%u", n_variants);
	g_autofree char *folder = project_state_path(project, name);
	const struct build_log *log = project_last_build(project);
	struct saved_build *build;

	if (!project_build(project, flag ? &recipe : NULL, error))
		return false;
	build = saved_build_create(log, folder, error);
	if (!build)
		return false;
	printf("built %s: %u compiled, %u saved, %s\n", flag ?: "plain", log->compiled->len,
	       build->files->len, build->digest);
	saved_build_free(build);

	/* As a later process would find it. */
	variants[n_variants].name = flag ?: "plain";
	variants[n_variants].build = saved_build_load(folder, error);
	return variants[n_variants++].build;
}

static void print_order(unsigned int variant, unsigned int serial G_GNUC_UNUSED,
			const struct run_result *result G_GNUC_UNUSED, void *order)
{
	g_string_append_printf(order, "%u", variant);
}

static void print_timing(const struct timing *timing)
{
	static const char *const outcomes[] = { "ok", "failed", "timed out", "differs" };

	for (unsigned int i = 0; i < n_variants; i++) {
		const struct variant_timing *variant = &timing->variants[i];

		printf("%s: %s", variants[i].name, outcomes[variant->outcome]);
		if (variant->seconds)
			printf(", %u runs, %.3f s\n", variant->runs, variant->seconds[0]);
		else
			print_safe(stdout, "\n%s\n", variant->problem);
	}
}

static bool time_input(const char *input, GError **error)
{
	g_autoptr(GString) order = g_string_new(NULL);
	struct baseline baseline;
	struct timing_request request = {
		.baseline = &baseline,
		.variants = variants,
		.n_variants = n_variants,
		.rounds = rounds,
		.mode = once ? TIMING_ONCE : TIMING_FILL,
		.run_done = print_order,
		.data = order,
	};
	struct timing *timing;

	if (!baseline_take(&baseline, &workload, input, &variants[0], error))
		return false;
	timing = timing_measure(&request, error);
	baseline_clear(&baseline);
	if (!timing)
		return false;
	printf("timed %s, order %s\n", timing->at_once ? "at once" : "in turn", order->str);
	print_timing(timing);
	timing_free(timing);
	return true;
}

static bool build_and_time(struct project *project, GError **error)
{
	bool ok = add_build(project, NULL, error);

	for (char **flag = flags; ok && flag && *flag && n_variants < MAX_BUILDS; flag++)
		ok = add_build(project, *flag, error);
	ok = ok && project_restore(project, error);
	for (char **input = workload.inputs; ok && *input; input++)
		ok = time_input(*input, error);
	return ok;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
	const struct cli_help help = { .arguments = "INPUT...", .examples = "" };
	const GOptionEntry entries[] = {
		CLI_TEXTS("flag", &flags, "FLAG", "Also build with FLAG"),
		CLI_INT("rounds", &rounds, "N", "Time N rounds"),
		CLI_FLAG("once", &once, "Run each build once a round"),
		{},
	};
	g_autoptr(GError) error = NULL;
	struct project *project;
	int status = EXIT_SUCCESS;

	workload_parse(&workload, &help, entries, argv);
	project = project_open(&workload, &error);
	if (!project)
		return cli_fail("%s", error->message);
	if (!build_and_time(project, &error)) {
		status = cli_fail("%s", error->message);
		g_clear_error(&error);
		if (!project_restore(project, &error))
			cli_fail("%s", error->message);
	}
	for (unsigned int i = 0; i < n_variants; i++)
		saved_build_free((struct saved_build *)variants[i].build);
	project_close(project);
	workload_clear(&workload);
	return status;
}
