// SPDX-License-Identifier: GPL-3.0-or-later
/* The charts of an experiment's page: the heat map, and the paper's Figures 6 to 9. */

#include <math.h>

#include "common/chart.h"
#include "findings.h"

/* Differences of a percent or two should look as slight as they are. */
#define FULL_COLOUR_CHANGE 0.2
#define PERCENT_FASTER "% faster than static"

/* The inputs come first, so this names them too. */
static const char **training_names(const struct experiment *experiment)
{
	const char **names = g_new(const char *, experiment->nr_inputs + 1);

	for (unsigned int i = 0; i <= experiment->nr_inputs; i++)
		names[i] = experiment->trainings[i].name;
	return names;
}

void draw_speed_matrix(GString *page, const struct findings *findings, enum study study)
{
	size_t n = findings->experiment->nr_inputs, nr_cells = (n + 1) * n;
	g_autofree const char **names = training_names(findings->experiment);
	g_autofree double *values = g_new(double, nr_cells);
	g_autofree bool *ties = g_new(bool, nr_cells);
	const struct heat_map map = {
		.title = "Speed over static; ties are grey",
		.row_axis = "trained on",
		.column_axis = "run on",
		.rows = names,
		.nr_rows = n + 1,
		.columns = names,
		.nr_columns = n,
		.values = values,
		.muted = ties,
		.neutral = 1,
		.min_range = FULL_COLOUR_CHANGE,
		.decimals = 2,
	};

	for (size_t i = 0; i < nr_cells; i++) {
		values[i] = findings->results[study].matrix[i].speedup.value;
		ties[i] = findings->results[study].matrix[i].tie;
	}
	chart_heat_map(page, &map);
}

static void draw_percentages(GString *page, const char *title, const char *const *labels,
			     const struct chart_bar *bars, size_t count)
{
	const struct bar_chart chart = {
		.title = title,
		.axis = PERCENT_FASTER,
		.groups = labels,
		.nr_groups = count,
		.nr_series = 1,
		.bars = bars,
		.reference_name = "static",
	};

	chart_bars(page, &chart);
}

void draw_workload_bars(GString *page, const struct findings *findings, enum study study)
{
	size_t n = findings->experiment->nr_inputs;
	g_autofree const char **names = training_names(findings->experiment);
	g_autofree struct chart_bar *bars = g_new(struct chart_bar, n + 1);

	for (size_t i = 0; i <= n; i++) {
		struct range range = findings->results[study].trainings[i].arithmetic;

		bars[i] = (struct chart_bar){ range.mean, range.low, range.high };
	}
	draw_percentages(page, "The whole workload by training input, with the range of the runs",
			 names, bars, n + 1);
}

void draw_best_cases(GString *page, const struct findings *findings, enum study study)
{
	const struct experiment *experiment = findings->experiment;
	const struct results *results = &findings->results[study];
	g_auto(GStrv) labels = g_new0(char *, experiment->nr_inputs + 1);
	g_autofree struct chart_bar *bars = g_new(struct chart_bar, experiment->nr_inputs);

	for (unsigned int i = 0; i < experiment->nr_inputs; i++) {
		int best = results->inputs[i].best;
		const struct contrast *contrast = result_at(results, MAX(best, 0), i);

		labels[i] = g_strdup_printf("%s (%s)", experiment->inputs[i].name,
					    best < 0 ? "none" : experiment->inputs[best].name);
		bars[i] = (struct chart_bar){ 100 * (contrast->speedup.value - 1),
					      100 * (contrast->range.low - 1),
					      100 * (contrast->range.high - 1) };
	}
	draw_percentages(page, "The best case for each input, with its training input in brackets",
			 (const char *const *)labels, bars, experiment->nr_inputs);
}

void draw_overview(GString *page, const struct findings *findings)
{
	unsigned int n = findings->experiment->nr_inputs;
	struct chart_bar bars[NR_STUDIES];

	for_each_study(study) {
		bars[study] = (struct chart_bar){ 0, NAN, NAN };
		for (unsigned int i = 0; i < n; i++) {
			double mean = findings->results[study].trainings[i].arithmetic.mean;

			bars[study].value += mean / n;
			bars[study].low = fmin(bars[study].low, mean);
			bars[study].high = fmax(bars[study].high, mean);
		}
	}
	draw_percentages(page, "The average training input, with the worst and the best",
			 study_titles, bars, NR_STUDIES);
}
