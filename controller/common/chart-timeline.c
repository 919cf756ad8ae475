// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>

#include "chart-svg.h"
#include "chart.h"

#define PLOT_WIDTH 780.0
#define MIN_NAME_WIDTH 110.0
#define STRIP_HEIGHT 20.0
#define GRAPH_HEIGHT 80.0
#define LANE_GAP 12.0

static double duration(const struct timeline_chart *chart)
{
	double latest = 0;

	for (size_t i = 0; i < chart->nr_lanes; i++) {
		const struct chart_lane *lane = &chart->lanes[i];

		for (size_t j = 0; j < lane->nr_spans; j++)
			latest = fmax(latest, lane->spans[j].end);
		for (size_t j = 0; j < lane->nr_points; j++)
			latest = fmax(latest, lane->points[j].time);
	}
	return latest;
}

/* The position of a name in the result is that of its colour. */
static GPtrArray *span_names(const struct timeline_chart *chart)
{
	GPtrArray *names = g_ptr_array_new();

	for (size_t i = 0; i < chart->nr_lanes; i++) {
		for (size_t j = 0; j < chart->lanes[i].nr_spans; j++) {
			const char *name = chart->lanes[i].spans[j].name;

			if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
				g_ptr_array_add(names, (void *)name);
		}
	}
	return names;
}

static void draw_strip(GString *out, const struct chart_lane *lane, const struct svg_scale *time,
		       GPtrArray *names, double top)
{
	for (size_t i = 0; i < lane->nr_spans; i++) {
		const struct chart_span *span = &lane->spans[i];
		double x = svg_position(time, span->start);
		double width = fmax(svg_position(time, span->end) - x, 0.5);
		g_autofree char *tooltip =
			g_strdup_printf("%s: %.4f s to %.4f s", span->name, span->start, span->end);
		unsigned int colour = 0;

		g_ptr_array_find_with_equal_func(names, span->name, g_str_equal, &colour);
		svg_rect(out, (struct svg_box){ x, top, width, STRIP_HEIGHT }, svg_colour(colour),
			 1, tooltip);
	}
}

static void draw_graph(GString *out, const struct chart_lane *lane, const struct svg_scale *time,
		       double top)
{
	struct svg_scale scale;
	double highest = 0;
	bool pen_down = false;

	for (size_t i = 0; i < lane->nr_points; i++)
		if (isfinite(lane->points[i].value))
			highest = fmax(highest, lane->points[i].value);
	scale = svg_scale(0, highest, 3, top + GRAPH_HEIGHT, top);
	svg_value_axis(out, &scale, time->from, time->to);
	svg_label(out, time->to + 14, top + GRAPH_HEIGHT / 2, 90, "middle dim small",
		  lane->unit ?: "");
	g_string_append(out,
			"<path class=\"ink\" stroke-width=\"1.5\" stroke-linecap=\"round\" d=\"");
	for (size_t i = 0; i < lane->nr_points; i++) {
		const struct chart_point *point = &lane->points[i];

		/* "h0" makes a dot of a point that has no neighbour. */
		if (isfinite(point->value))
			g_string_append_printf(out, "%c%.1f %.1f%s", pen_down ? 'L' : 'M',
					       svg_position(time, point->time),
					       svg_position(&scale, point->value),
					       pen_down ? "" : "h0");
		pen_down = isfinite(point->value);
	}
	g_string_append(out, "\"/>\n");
}

static void draw_time_axis(GString *out, const struct svg_scale *time, double y)
{
	bool in_ms = time->high < 1;

	svg_line(out, time->from, y, time->to, y, "ink");
	for (int i = 0; i <= time->nr_steps; i++) {
		double seconds = i * time->step, x = svg_position(time, seconds);
		g_autofree char *label = g_strdup_printf("%g %s", in_ms ? seconds * 1e3 : seconds,
							 in_ms ? "ms" : "s");

		svg_line(out, x, y, x, y + 4, "ink");
		svg_text(out, x, y + SVG_LINE, 0, "middle dim small", label);
	}
}

void chart_timeline(GString *out, const struct timeline_chart *chart)
{
	g_autoptr(GPtrArray) names = span_names(chart);
	GString *body = g_string_new(NULL);
	double left = MIN_NAME_WIDTH, width, y;
	struct svg_scale time;

	/* A lane with no strip has its name beside the numbers of its graph. */
	for (size_t i = 0; i < chart->nr_lanes; i++)
		left = fmax(left, svg_label_width(chart->lanes[i].name) + 2 * SVG_MARGIN +
					  (chart->lanes[i].nr_spans ? 0 : 48));
	width = left + PLOT_WIDTH + 3 * SVG_MARGIN;
	time = svg_scale(0, duration(chart), 12, left, left + PLOT_WIDTH);
	y = svg_legend(body, (const char *const *)names->pdata, names->len, SVG_TITLE_HEIGHT,
		       width);
	for (size_t i = 0; i < chart->nr_lanes; i++) {
		const struct chart_lane *lane = &chart->lanes[i];

		y += LANE_GAP;
		svg_label(body, SVG_MARGIN, y + 14, 0, "", lane->name);
		if (lane->nr_spans || !lane->nr_points) {
			draw_strip(body, lane, &time, names, y);
			y += STRIP_HEIGHT;
		}
		if (lane->nr_points) {
			draw_graph(body, lane, &time, y + LANE_GAP);
			y += LANE_GAP + GRAPH_HEIGHT;
		}
	}
	draw_time_axis(body, &time, y + LANE_GAP);
	svg_finish(out, body, chart->title, width, y + LANE_GAP + SVG_LINE + SVG_MARGIN);
}
