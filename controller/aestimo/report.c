// SPDX-License-Identifier: GPL-3.0-or-later
/* An experiment's report. The terminal gets a summary, and the page gets everything. */

#include <math.h>

#include "findings.h"
#include "metrics-report.h"

#define MAX_TERMINAL_MATRIX 12
#define MAX_TERMINAL_PROBLEMS 10
#define MAX_NAMES_IN_CELL 3
#define TIE_NOTE "~ marks a tie: a difference inside the noise."

static bool is_page(const struct document *document)
{
	return document->format == DOCUMENT_HTML;
}

static void write_speed(struct document *document, const struct contrast *contrast)
{
	if (contrast->outcome == RUN_OK)
		document_cell(document, "%s%.2f", contrast->tie ? "~" : "",
			      contrast->speedup.value);
	else
		document_cell(document, "%s", outcome_names[contrast->outcome]);
}

static void write_range(struct document *document, struct range range)
{
	if (isfinite(range.mean))
		document_cell(document, "%.2f (%.2f to %.2f)", range.mean, range.low, range.high);
	else
		document_cell(document, "-");
}

static const char *name_or_dash(const struct experiment *experiment, int input)
{
	return input < 0 ? "-" : experiment->inputs[input].name;
}

static void write_speed_matrix(struct document *document, const struct findings *findings)
{
	const struct experiment *experiment = findings->experiment;

	document_columns(document, "Trained on \\ run on", NULL);
	for (unsigned int i = 0; i < experiment->nr_inputs; i++) {
		g_autofree char *heading = g_strconcat(">", experiment->inputs[i].name, NULL);

		document_columns(document, heading, NULL);
	}
	for (unsigned int training = 0; training <= experiment->nr_inputs; training++) {
		document_cell(document, "%s", experiment->trainings[training].name);
		for (unsigned int i = 0; i < experiment->nr_inputs; i++)
			write_speed(document,
				    result_at(&findings->results[STUDY_PGO], training, i));
	}
	document_table_end(document);
}

static void write_trainings(struct document *document, const struct findings *findings,
			    enum study study)
{
	const struct experiment *experiment = findings->experiment;
	const struct results *results = &findings->results[study];

	document_heading(document, 2, "Each training on the whole workload");
	document_columns(document, "Trained on", ">Arithmetic mean (% faster)", ">Geometric sum",
			 "Worst input", ">Its speed", NULL);
	for (unsigned int i = 0; i <= experiment->nr_inputs; i++) {
		const struct training_result *result = &results->trainings[i];

		document_cell(document, "%s", experiment->trainings[i].name);
		write_range(document, result->arithmetic);
		write_range(document, result->geometric_sum);
		document_cell(document, "%s", name_or_dash(experiment, result->worst_input));
		write_speed(document, result_at(results, i, MAX(result->worst_input, 0)));
	}
	document_table_end(document);
	document_paragraph(
		document, "note",
		"Ranges are over the runs. The static build's geometric sum is %u; less is faster.",
		experiment->nr_inputs);
}

static void write_inputs(struct document *document, const struct findings *findings,
			 enum study study)
{
	const struct experiment *experiment = findings->experiment;
	const struct results *results = &findings->results[study];

	document_heading(document, 2,
			 "Best case, and resubstitution (training on the input itself)");
	document_columns(document, "Run on", ">Best speed", "Trained on", ">Own rank",
			 ">Behind rank 1 (%)", ">Noise (%)", NULL);
	for (unsigned int i = 0; i < experiment->nr_inputs; i++) {
		const struct input_result *result = &results->inputs[i];

		document_cell(document, "%s", experiment->inputs[i].name);
		write_speed(document, result_at(results, MAX(result->best, 0), i));
		document_cell(document, "%s", name_or_dash(experiment, result->best));
		document_number(document, 0, result->rank ? (double)result->rank : NAN);
		if (result->rank > 1 && result->resubstitution.tie)
			document_cell(document, "~%.2f", percent_slower(&result->resubstitution));
		else
			document_number(document, 2, percent_slower(&result->resubstitution));
		document_number(document, 1, 100 * experiment->rows[i]->noise);
	}
	document_table_end(document);
}

static void write_speeds(struct document *document, const struct findings *findings,
			 enum study study)
{
	document_paragraph(
		document, "note",
		"Speed is relative to the static build, which has no profile. " TIE_NOTE);
	if (is_page(document)) {
		draw_speed_matrix(document->text, findings, study);
		draw_workload_bars(document->text, findings, study);
	} else if (findings->experiment->nr_inputs <= MAX_TERMINAL_MATRIX) {
		write_speed_matrix(document, findings);
	}
	write_trainings(document, findings, study);
	if (is_page(document))
		draw_best_cases(document->text, findings, study);
	write_inputs(document, findings, study);
}

static void write_problems(struct document *document, const struct findings *findings)
{
	const struct experiment *experiment = findings->experiment;
	unsigned int n = experiment->nr_inputs, shown = 0;

	document_heading(document, 1, "Runs that went wrong");
	for_each_study(study) {
		for (unsigned int i = 0; i < (n + 1) * n; i++) {
			const struct contrast *contrast = &findings->results[study].matrix[i];
			g_autofree char *problem = NULL;

			if (contrast->outcome == RUN_OK ||
			    (!is_page(document) && shown++ >= MAX_TERMINAL_PROBLEMS))
				continue;
			problem = g_strdelimit(g_strdup(contrast->problem), "\n", ' ');
			document_paragraph(document, "problem",
					   "%s, trained on %s, run on %s: %s; %s",
					   study_titles[study], experiment->trainings[i / n].name,
					   experiment->inputs[i % n].name,
					   outcome_names[contrast->outcome], problem);
		}
	}
	if (shown > MAX_TERMINAL_PROBLEMS)
		document_paragraph(document, "note", "The full report has the rest.");
}

static void write_advice(struct document *document, const struct findings *findings)
{
	const struct advice *advice = &findings->advice;

	document_heading(document, 1, "Check of training on %s", advice->training.name);
	document_columns(document, "Run on", "Role", ">Speed", ">Against training on all", NULL);
	for (unsigned int i = 0; i < advice->nr_inputs; i++) {
		document_cell(document, "%s", findings->experiment->inputs[i].name);
		document_cell(document, advice->training.uses[i] ? "trained on" : "left out");
		write_speed(document, &advice->to_plain[i]);
		write_speed(document, &advice->to_merged[i]);
	}
	document_table_end(document);
}

static void write_groups(struct document *document, const struct findings *findings)
{
	document_heading(document, 1, "Inputs that can stand in for each other in training");
	for (unsigned int group = 0; group < findings->nr_groups; group++) {
		g_auto(GStrv) members = group_members(findings, group);
		g_autofree char *list = g_strjoinv(", ", members);

		document_paragraph(document, "group", "Group %u: %s", group + 1, list);
	}
}

static void write_side(struct document *document, const struct findings *findings,
		       const struct dispute *dispute, bool yes)
{
	g_auto(GStrv) names = dispute_side(findings, dispute, yes);
	g_autofree char *list = g_strjoinv(", ", names);

	if (is_page(document) || g_strv_length(names) <= MAX_NAMES_IN_CELL)
		document_cell(document, "%s", list);
	else
		document_cell(document, "%u inputs", g_strv_length(names));
}

static void write_disputes(struct document *document, const struct findings *findings)
{
	document_heading(document, 1, "Disputed source lines that cover the most run time");
	if (!findings->disputes->len) {
		document_paragraph(document, "note", "No decision in code that ran was disputed.");
		return;
	}
	document_columns(document, "Line", "Decision", ">Share (%)", "Of input", "Yes after",
			 "No after", NULL);
	for (unsigned int i = 0; i < findings->disputes->len; i++) {
		const struct dispute *dispute = findings->disputes->pdata[i];

		document_cell(document, "%s", dispute->line);
		document_cell(document, "%s", decision_ids[dispute->study]);
		document_number(document, 1, 100 * dispute->share);
		document_cell(document, "%s", findings->experiment->inputs[dispute->input].name);
		write_side(document, findings, dispute, true);
		write_side(document, findings, dispute, false);
	}
	document_table_end(document);
	document_paragraph(
		document, "note",
		"Shares are GCC's estimates. loop-speed: whether the loop is optimised for speed, not size.");
}

static void write_transformations(struct document *document, const struct findings *findings)
{
	document_heading(document, 1, "One transformation at a time");
	document_columns(document, "Guided by the profile", ">Mean (% faster)", ">Choices",
			 ">Without consensus", ">Decisions replayed", ">Did not arise", NULL);
	for_each_transformation(study) {
		const struct metrics *metrics = findings->comparisons[study].all;
		const struct fidelity *fidelity = &findings->fidelity[study];
		double lowest = NAN, highest = NAN;

		for (unsigned int i = 0; i < metrics->nr_logs; i++) {
			lowest =
				fmin(lowest, findings->results[study].trainings[i].arithmetic.mean);
			highest = fmax(highest,
				       findings->results[study].trainings[i].arithmetic.mean);
		}
		document_cell(document, "%s", study_titles[study]);
		if (isfinite(lowest))
			document_cell(document, "%.1f to %.1f", lowest, highest);
		else
			document_cell(document, "-");
		document_cell(document, "%zu", metrics->nr_choices);
		document_cell(document, "%zu", metrics->fdo.none);
		document_cell(document, "%zu of %zu", fidelity->agreed, fidelity->met);
		document_cell(document, "%zu", fidelity->logged - fidelity->met);
	}
	document_table_end(document);
}

static void write_method(struct document *document, const struct experiment *experiment)
{
	const struct workload *workload = &experiment->options->workload;

	document_heading(document, 1, "Method");
	document_paragraph(document, "note", "Built with: %s", workload->build);
	document_paragraph(document, "note", "Run %d times with: %s", experiment->options->rounds,
			   workload->run);
	document_columns(document, "Input", "Machine", ">Static build (s)", "Clock", "Builds ran",
			 NULL);
	for (unsigned int i = 0; i < experiment->nr_inputs; i++) {
		const struct row *row = experiment->rows[i];

		document_cell(document, "%s", workload->inputs[i]);
		document_cell(document, "%s", row->host);
		document_number(document, 3, row->plain_seconds);
		document_cell(document, row->wall_clock ? "wall" : "CPU");
		document_cell(document, row->at_once ? "together on one CPU" : "in turn");
	}
	document_table_end(document);
}

static void write_csv(struct document *document, const struct findings *findings)
{
	const struct experiment *experiment = findings->experiment;
	unsigned int n = experiment->nr_inputs;

	document_columns(document, "study", "training", "input", "outcome", ">seconds", ">speedup",
			 ">low", ">high", "tie", NULL);
	for_each_study(study) {
		for (unsigned int i = 0; i < (n + 1) * n; i++) {
			const struct contrast *contrast = &findings->results[study].matrix[i];

			document_cell(document, "%s", study_ids[study]);
			document_cell(document, "%s", experiment->trainings[i / n].name);
			document_cell(document, "%s", experiment->inputs[i % n].name);
			document_cell(document, "%s", outcome_names[contrast->outcome]);
			document_number(document, 0, contrast->seconds);
			document_number(document, 0, contrast->speedup.value);
			document_number(document, 0, contrast->range.low);
			document_number(document, 0, contrast->range.high);
			document_cell(document, contrast->tie ? "yes" : "no");
		}
	}
	document_table_end(document);
}

void findings_write(struct document *document, const struct findings *findings)
{
	g_auto(GStrv) verdict = verdict_sentences(findings);

	if (document->format == DOCUMENT_CSV) {
		write_csv(document, findings);
		return;
	}
	for (char **sentence = verdict; *sentence; sentence++)
		document_paragraph(document, "verdict", "%s", *sentence);
	if (findings->nr_problems)
		write_problems(document, findings);
	document_heading(document, 1, "%s", study_titles[STUDY_PGO]);
	write_speeds(document, findings, STUDY_PGO);
	if (findings->advice.training.name)
		write_advice(document, findings);
	write_groups(document, findings);
	write_disputes(document, findings);
	write_transformations(document, findings);
	if (!is_page(document))
		return;
	draw_overview(document->text, findings);
	for_each_transformation(study) {
		document_heading(document, 1, "%s alone", study_titles[study]);
		write_speeds(document, findings, study);
		document_heading(document, 2, "Differences between the logs, and alignment");
		comparison_write(document, &findings->comparisons[study]);
		document_heading(document, 2, "Logs that are alike");
		groups_write(document, &findings->comparisons[study]);
	}
	write_method(document, findings->experiment);
}
