// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>

#include "chart-svg.h"
#include "chart.h"

#define CELL_WIDTH 48.0
#define CELL_HEIGHT 26.0
/* The numbers must stay legible on the strongest colour. */
#define MAX_OPACITY 0.75
#define PLAIN_COLOUR "#7f8b99"

static double colour_range(const struct heat_map *map)
{
	double range = map->min_range;

	for (size_t i = 0; i < map->nr_rows * map->nr_columns; i++)
		if (isfinite(map->values[i]))
			range = fmax(range, fabs(map->values[i] - map->neutral));
	return range;
}

static void draw_cell(GString *out, const struct heat_map *map, size_t index, double range,
		      double x, double y)
{
	double value = map->values[index], offset = value - map->neutral;
	bool plain = !isfinite(value) || offset == 0 || (map->muted && map->muted[index]);
	struct svg_box box = { x + 1, y + 1, CELL_WIDTH - 2, CELL_HEIGHT - 2 };
	g_autofree char *number =
		isfinite(value) ? g_strdup_printf("%.*f", map->decimals, value) : g_strdup("×");
	g_autofree char *tooltip = g_strdup_printf("%s, %s: %s", map->rows[index / map->nr_columns],
						   map->columns[index % map->nr_columns], number);

	/* The root keeps a small loss visible beside a large gain. */
	if (plain)
		svg_rect(out, box, PLAIN_COLOUR, 0.1, tooltip);
	else
		svg_rect(out, box, svg_colour(offset < 0), MAX_OPACITY * sqrt(fabs(offset) / range),
			 tooltip);
	svg_text(out, x + CELL_WIDTH / 2, y + CELL_HEIGHT / 2 + 4, 0,
		 plain ? "middle small dim" : "middle small", number);
}

void chart_heat_map(GString *out, const struct heat_map *map)
{
	double widest = svg_widest_label(map->columns, map->nr_columns);
	bool slanted = widest > CELL_WIDTH - 2;
	double left = svg_widest_label(map->rows, map->nr_rows) + SVG_LINE + 2 * SVG_MARGIN;
	double top = SVG_TITLE_HEIGHT + 2 * SVG_LINE + (slanted ? widest * SVG_SLANT_RISE : 0);
	double width = CELL_WIDTH * (double)map->nr_columns;
	double height = CELL_HEIGHT * (double)map->nr_rows;
	double range = colour_range(map);
	GString *body = g_string_new(NULL);

	svg_text(body, left + width / 2, SVG_TITLE_HEIGHT + 8, 0, "middle dim",
		 map->column_axis ?: "");
	svg_text(body, SVG_MARGIN + 10, top + height / 2, -90, "middle dim", map->row_axis ?: "");
	for (size_t column = 0; column < map->nr_columns; column++)
		svg_label(body, left + ((double)column + 0.5) * CELL_WIDTH, top - 6,
			  slanted ? SVG_SLANT : 0, slanted ? "" : "middle", map->columns[column]);
	for (size_t row = 0; row < map->nr_rows; row++) {
		double y = top + (double)row * CELL_HEIGHT;

		svg_label(body, left - 6, y + CELL_HEIGHT / 2 + 4, 0, "end", map->rows[row]);
		for (size_t column = 0; column < map->nr_columns; column++)
			draw_cell(body, map, row * map->nr_columns + column, range,
				  left + (double)column * CELL_WIDTH, y);
	}
	svg_finish(out, body, map->title,
		   left + width + SVG_MARGIN + (slanted ? widest * SVG_SLANT_RUN : 0),
		   top + height + SVG_MARGIN);
}
