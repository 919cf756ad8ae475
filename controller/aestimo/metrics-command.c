// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl aestimo metrics: the paper's metrics, from logs alone. */

#include "common/cli.h"
#include "metrics-report.h"
#include "subcommands.h"

static const struct cli_help help = {
	.arguments = "LOG...",
	.summary = "Compare decision logs, which have one choice a line: \"main.bar.foo yes\".",
	.examples = "  sboctl aestimo metrics music.log speech.log noise.log\n"
		    "  sboctl aestimo metrics --static static.log --cut 45 --json *.fdo.log\n",
};

struct metrics_options {
	char *static_path;
	char *cut;
	char *html;
	gboolean json;
	gboolean csv;
};

static void write_summary(struct document *document, const struct comparison *comparison)
{
	const struct metrics *all = comparison->all;

	if (all->nr_logs == 1)
		document_paragraph(document, "verdict", "There is no other log to compare with.");
	else if (all->fdo.none)
		document_paragraph(document, "verdict",
				   "The %u logs disagree on %zu of %zu choices.", all->nr_logs,
				   all->fdo.none, all->nr_choices);
	else
		document_paragraph(document, "verdict", "The %u logs agree on all %zu choices.",
				   all->nr_logs, all->nr_choices);
	groups_write(document, comparison);
	document_heading(document, 1, "Differences from the other logs, and alignment");
	comparison_write(document, comparison);
}

static bool report(const struct comparison *comparison, const struct metrics_options *options,
		   GError **error)
{
	struct document document;

	if (options->html) {
		document = document_new(DOCUMENT_HTML, "Aestimo: decision logs");
		write_summary(&document, comparison);
		if (!document_save(&document, options->html, error))
			return false;
	}
	if (options->json) {
		json_t *json = json_pack("{si}", "format", AESTIMO_FORMAT);

		json_object_update_new(json, comparison_json(comparison));
		print_json(stdout, json);
		return true;
	}
	if (options->csv) {
		document = document_new(DOCUMENT_CSV, NULL);
		comparison_write(&document, comparison);
		return document_save(&document, NULL, error);
	}
	document = document_new(DOCUMENT_TERMINAL, NULL);
	write_summary(&document, comparison);
	return true;
}

static bool compare(char **paths, double cut, const struct metrics_options *options, GError **error)
{
	unsigned int nr_logs = g_strv_length(paths);
	/* The static log comes last. */
	g_autofree struct decision_log *logs = g_new0(struct decision_log, nr_logs + 1);
	struct choices choices;
	bool ok = true;

	choices_init(&choices);
	for (unsigned int i = 0; ok && i <= nr_logs; i++) {
		logs[i].name = i < nr_logs ? paths[i] : options->static_path;
		ok = !logs[i].name || log_read(&logs[i], logs[i].name, &choices, error);
	}
	choices_clear(&choices);
	if (ok) {
		struct comparison comparison;

		comparison_init(&comparison, logs, nr_logs,
				options->static_path ? &logs[nr_logs] : NULL, cut);
		ok = report(&comparison, options, error);
		comparison_clear(&comparison);
	}
	for (unsigned int i = 0; i <= nr_logs; i++)
		log_clear(&logs[i]);
	return ok;
}

int aestimo_metrics(int argc G_GNUC_UNUSED, char **argv)
{
	struct metrics_options options = {};
	const GOptionEntry entries[] = {
		CLI_TEXT("static", &options.static_path, "LOG", "The log of the static build"),
		CLI_CUT(&options.cut),
		CLI_JSON(&options.json),
		CLI_FLAG("csv", &options.csv, "Print CSV"),
		CLI_TEXT("html", &options.html, "FILE", "Also write a page with the matrix"),
		{},
	};
	g_auto(GStrv) paths = cli_parse(&help, entries, argv);
	g_autoptr(GError) error = NULL;
	int status = EXIT_SUCCESS;
	double cut;

	if (!paths[0])
		status = cli_usage_error("name at least one log");
	else if (g_strv_length(paths) > MAX_LOGS)
		status = cli_usage_error("at most %d logs can be compared", MAX_LOGS);
	else if (options.json && options.csv)
		status = cli_usage_error("choose either --json or --csv");
	else if (!parse_cut(options.cut, &cut, &error))
		status = cli_usage_error("%s", error->message);
	else if (!compare(paths, cut, &options, &error))
		status = cli_fail("%s", error->message);
	g_free(options.static_path);
	g_free(options.cut);
	g_free(options.html);
	return status;
}
