// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>

#include "chart-svg.h"
#include "chart.h"

#define PLOT_HEIGHT 240.0
#define MIN_PLOT_WIDTH 640.0
#define AXIS_WIDTH 68.0
#define MIN_BAR_WIDTH 7.0
#define MAX_BAR_WIDTH 44.0
#define GROUP_GAP 14.0

static bool has_error_bar(const struct chart_bar *bar)
{
	return isfinite(bar->low) && isfinite(bar->high) && bar->low < bar->high;
}

static struct svg_scale value_scale(const struct bar_chart *chart, double top)
{
	double low = chart->reference, high = chart->reference;

	for (size_t i = 0; i < chart->nr_groups * chart->nr_series; i++) {
		const struct chart_bar *bar = &chart->bars[i];

		if (!isfinite(bar->value))
			continue;
		low = fmin(low, fmin(bar->value, has_error_bar(bar) ? bar->low : low));
		high = fmax(high, fmax(bar->value, has_error_bar(bar) ? bar->high : high));
	}
	return svg_scale(low, high, 7, top + PLOT_HEIGHT, top);
}

static void draw_bar(GString *out, const struct bar_chart *chart, const struct svg_scale *scale,
		     size_t index, double x, double width)
{
	const struct chart_bar *bar = &chart->bars[index];
	size_t series = index % chart->nr_series;
	double base = svg_position(scale, chart->reference);
	double tip = svg_position(scale, bar->value);
	double middle = x + width / 2, cap = fmin(width / 4, 4);
	g_autofree char *tooltip = NULL;

	if (!isfinite(bar->value)) {
		svg_text(out, middle, base - 4, 0, "middle dim", "×");
		return;
	}
	tooltip = g_strdup_printf("%s%s%s: %.3g", chart->groups[index / chart->nr_series],
				  chart->series ? ", " : "",
				  chart->series ? chart->series[series] : "", bar->value);
	svg_rect(out,
		 (struct svg_box){ x + 0.5, fmin(base, tip), width - 1, fmax(fabs(base - tip), 1) },
		 svg_colour(series), 1, tooltip);
	if (has_error_bar(bar)) {
		double low = svg_position(scale, bar->low), high = svg_position(scale, bar->high);

		svg_line(out, middle, low, middle, high, "ink");
		svg_line(out, middle - cap, low, middle + cap, low, "ink");
		svg_line(out, middle - cap, high, middle + cap, high, "ink");
	}
}

void chart_bars(GString *out, const struct bar_chart *chart)
{
	double nr_series = (double)chart->nr_series, nr_groups = fmax((double)chart->nr_groups, 1);
	double pitch = fmax(MIN_PLOT_WIDTH / nr_groups, nr_series * MIN_BAR_WIDTH + GROUP_GAP);
	double bar_width = fmin((pitch - GROUP_GAP) / nr_series, MAX_BAR_WIDTH);
	double widest = svg_widest_label(chart->groups, chart->nr_groups);
	bool slanted = widest > pitch - 4;
	double left = fmax(AXIS_WIDTH, slanted ? widest * SVG_SLANT_RUN - pitch / 2 : 0);
	double right = left + pitch * nr_groups;
	double width = right + svg_label_width(chart->reference_name ?: "") + 2 * SVG_MARGIN;
	GString *body = g_string_new(NULL);
	double top = svg_legend(body, chart->series, chart->series ? chart->nr_series : 0,
				SVG_TITLE_HEIGHT, width) +
		     8;
	double bottom = top + PLOT_HEIGHT;
	struct svg_scale scale = value_scale(chart, top);
	double base = svg_position(&scale, chart->reference);

	svg_value_axis(body, &scale, left, right);
	svg_text(body, left - 48, top + PLOT_HEIGHT / 2, -90, "middle dim", chart->axis ?: "");
	for (size_t group = 0; group < chart->nr_groups; group++) {
		double middle = left + ((double)group + 0.5) * pitch;

		for (size_t i = 0; i < chart->nr_series; i++)
			draw_bar(body, chart, &scale, group * chart->nr_series + i,
				 middle + ((double)i - nr_series / 2) * bar_width, bar_width);
		svg_label(body, middle, bottom + 16, slanted ? SVG_SLANT : 0,
			  slanted ? "end" : "middle", chart->groups[group]);
	}
	svg_line(body, left, base, right, base, "ink dashed");
	if (chart->reference_name)
		svg_label(body, right + 6, base + 4, 0, "dim", chart->reference_name);
	svg_finish(out, body, chart->title, width,
		   bottom + SVG_LINE + SVG_MARGIN + (slanted ? widest * SVG_SLANT_RISE : 0));
}
