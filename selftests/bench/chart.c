// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * chart TITLE: draws speedups over -O2 as an SVG file. Each line of standard input is a group,
 * a series, a value and its error, separated by tabs. Every group lists the same series in turn.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/chart.h"

enum {
	GROUP,
	SERIES,
	VALUE,
	ERROR,
	NR_FIELDS
};

static void add_once(GPtrArray *names, const char *name)
{
	if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
		g_ptr_array_add(names, g_strdup(name));
}

int main(int argc, char **argv)
{
	g_autoptr(GArray) bars = g_array_new(false, false, sizeof(struct chart_bar));
	g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) svg = g_string_new(NULL);
	struct bar_chart chart = { .axis = "Speedup", .reference = 1, .reference_name = "-O2" };
	char *line = NULL;
	size_t size = 0;

	if (argc != 2)
		errx(2, "usage: chart TITLE <TABLE >SVG");
	while (getline(&line, &size, stdin) > 0) {
		g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
		struct chart_bar bar;

		if (g_strv_length(fields) != NR_FIELDS)
			errx(1, "line %u does not have %d fields", bars->len + 1, NR_FIELDS);
		add_once(groups, fields[GROUP]);
		add_once(series, fields[SERIES]);
		bar.value = g_ascii_strtod(fields[VALUE], NULL);
		bar.low = bar.value - g_ascii_strtod(fields[ERROR], NULL);
		bar.high = 2 * bar.value - bar.low;
		g_array_append_val(bars, bar);
	}
	free(line);
	if (!bars->len || bars->len != groups->len * series->len)
		errx(1, "every group must have one line for each series");

	chart.title = argv[1];
	chart.groups = (const char *const *)groups->pdata;
	chart.nr_groups = groups->len;
	chart.series = (const char *const *)series->pdata;
	chart.nr_series = series->len;
	chart.bars = &g_array_index(bars, struct chart_bar, 0);
	chart_bars(svg, &chart);
	if (fputs(svg->str, stdout) < 0 || fflush(stdout))
		err(1, "cannot write");
	return 0;
}
