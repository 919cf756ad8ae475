/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The project's charts. Each call appends one <svg> element, which works inside a
 * page from html.h or as a file of its own, in light and dark. Every string is text.
 * Needs only GLib, libm, html.c and chart*.c. NAN stands for a missing value.
 */
#ifndef SBO_COMMON_CHART_H
#define SBO_COMMON_CHART_H

#include <stdbool.h>
#include <stddef.h>

#include <glib.h>

/* There is no error bar where @low equals @high. */
struct chart_bar {
	double value;
	double low;
	double high;
};

/**
 * struct bar_chart - groups of bars
 * @title: above the chart
 * @axis: what the values are
 * @groups: the label under each group
 * @nr_groups: their number
 * @series: the legend, one name for each bar of a group; may be NULL for one series
 * @nr_series: bars in each group; colours repeat after twelve
 * @bars: @nr_groups rows of @nr_series
 * @reference: the line that bars grow from, up or down: 1 for ratios, 0 for amounts
 * @reference_name: its label, or NULL
 */
struct bar_chart {
	const char *title;
	const char *axis;
	const char *const *groups;
	size_t nr_groups;
	const char *const *series;
	size_t nr_series;
	const struct chart_bar *bars;
	double reference;
	const char *reference_name;
};

/**
 * struct heat_map - a matrix of numbers, blue above @neutral and orange below
 * @title: above the chart
 * @row_axis: what the rows are
 * @column_axis: what the columns are
 * @rows: their labels
 * @nr_rows: their number
 * @columns: their labels
 * @nr_columns: their number
 * @values: @nr_rows rows of @nr_columns
 * @muted: like @values, the cells to leave uncoloured; may be NULL
 * @neutral: the value that has no colour
 * @min_range: a smaller distance from @neutral never gets the full colour
 * @decimals: digits after the point
 */
struct heat_map {
	const char *title;
	const char *row_axis;
	const char *column_axis;
	const char *const *rows;
	size_t nr_rows;
	const char *const *columns;
	size_t nr_columns;
	const double *values;
	const bool *muted;
	double neutral;
	double min_range;
	int decimals;
};

/* Spans with the same @name share a colour and a legend entry. Times are in seconds. */
struct chart_span {
	double start;
	double end;
	const char *name;
};

struct chart_point {
	double time;
	double value;
};

/* A lane shows its spans as a strip, then its points as a line. Either may be empty. */
struct chart_lane {
	const char *name;
	const struct chart_span *spans;
	size_t nr_spans;
	const struct chart_point *points;
	size_t nr_points;
	const char *unit;
};

/* The time axis runs from 0 to the latest span or point. */
struct timeline_chart {
	const char *title;
	const struct chart_lane *lanes;
	size_t nr_lanes;
};

void chart_bars(GString *out, const struct bar_chart *chart);
void chart_heat_map(GString *out, const struct heat_map *map);
void chart_timeline(GString *out, const struct timeline_chart *chart);

#endif /* SBO_COMMON_CHART_H */
