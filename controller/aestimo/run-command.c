// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl aestimo run: the experiment, its reports and its exit status. */

#include "common/files.h"
#include "common/progress.h"
#include "findings.h"
#include "metrics-report.h"
#include "subcommands.h"

static bool save_document(const struct findings *findings, enum document_format format,
			  const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(findings->experiment->out, name, NULL);
	struct document document = document_new(format, "Does the training input matter?");

	findings_write(&document, findings);
	return document_save(&document, path, error);
}

static bool save_metrics(const struct findings *findings, enum study study, GError **error)
{
	g_autofree char *path =
		g_strdup_printf("%s/%s.csv", findings->experiment->out, study_ids[study]);
	struct document document = document_new(DOCUMENT_CSV, NULL);

	comparison_write(&document, &findings->comparisons[study]);
	return document_save(&document, path, error);
}

static bool save_reports(const struct findings *findings, const json_t *json, GError **error)
{
	g_autofree char *path = g_build_filename(findings->experiment->out, "report.json", NULL);
	g_autofree char *text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(12));

	for_each_transformation(study)
		if (!save_metrics(findings, study, error))
			return false;
	return file_replace(path, text, -1, error) &&
	       save_document(findings, DOCUMENT_CSV, "report.csv", error) &&
	       save_document(findings, DOCUMENT_HTML, "report.html", error);
}

static bool report(const struct findings *findings, GError **error)
{
	const struct run_options *options = findings->experiment->options;
	g_autoptr(json_t) json = findings_json(findings);
	struct document terminal = document_new(DOCUMENT_TERMINAL, NULL);
	g_autofree char *page = g_build_filename(options->out, "report.html", NULL);

	if (!save_reports(findings, json, error))
		return false;
	if (options->json) {
		print_json(stdout, g_steal_pointer(&json));
	} else {
		findings_write(&terminal, findings);
		print_safe(stdout, "\nThe full report is %s, with JSON and CSV beside it.\n", page);
	}
	return !fflush(stdout) || file_error(error, "write to", "standard output");
}

static bool judge(const struct findings *findings, GError **error)
{
	const struct experiment *experiment = findings->experiment;
	const struct pairing *below = &findings->below_limit;

	if (findings->nr_problems)
		return set_error(error, "some runs went wrong; the same command tries those again");
	if (below->contrast)
		return set_error(
			error,
			"after training on %s, %s runs at %.3f times its speed without PGO, which is under --fail-below %g",
			experiment->trainings[below->training].name,
			experiment->inputs[below->input].name, below->contrast->speedup.value,
			experiment->options->fail_below);
	return true;
}

static int run(const struct run_options *options)
{
	g_autoptr(GError) restore_error = NULL;
	g_autoptr(GError) error = NULL;
	struct findings findings = {};
	struct experiment experiment;
	int status = EXIT_SUCCESS;
	bool ok = experiment_run(&experiment, options, &error) &&
		  findings_init(&findings, &experiment, &error);

	if (experiment.project)
		project_restore(experiment.project, &restore_error);
	progress_end();
	if (!ok || !report(&findings, &error) || !judge(&findings, &error))
		status = cli_fail("%s%s", error->message,
				  g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_INTR) ?
					  "; the same command resumes" :
					  "");
	if (restore_error)
		status = cli_fail("%s", restore_error->message);
	findings_clear(&findings);
	experiment_clear(&experiment);
	return status;
}

int aestimo_run(int argc G_GNUC_UNUSED, char **argv)
{
	g_autoptr(GError) error = NULL;
	struct run_options options;
	int status = run_options_parse(&options, argv, &error) ?
			     run(&options) :
			     cli_usage_error("%s", error->message);

	run_options_clear(&options);
	return status;
}
