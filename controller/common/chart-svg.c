// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>

#include "chart-svg.h"
#include "html.h"

#define CHARACTER_WIDTH 7.2
#define MAX_LABEL 36

static const char chart_style[] =
	".chart{--paper:#fff;--ink:#1f2328;--dim:#59636e;--rule:#e1e5ea;"
	"font:12px system-ui,sans-serif}"
	"@media(prefers-color-scheme:dark){"
	".chart{--paper:#0d1117;--ink:#e6edf3;--dim:#9aa4af;--rule:#2a313a}}"
	".chart .paper{fill:var(--paper)}.chart text{fill:var(--ink)}.chart .dim{fill:var(--dim)}"
	".chart .heading{font-size:14px;font-weight:600}.chart .small{font-size:11px}"
	".chart .middle{text-anchor:middle}.chart .end{text-anchor:end}"
	".chart .grid{stroke:var(--rule)}.chart .ink{stroke:var(--ink);fill:none}"
	".chart .dashed{stroke-dasharray:5 3}";

struct svg_scale svg_scale(double low, double high, int wanted_steps, double from, double to)
{
	double rough = (high > low ? high - low : fmax(fabs(low), 1)) / wanted_steps;
	double power = pow(10, floor(log10(rough)));
	double ratio = rough / power;
	struct svg_scale scale = { .from = from, .to = to };

	scale.step = power * (ratio > 5 ? 10 : ratio > 2 ? 5 : ratio > 1 ? 2 : 1);
	scale.low = floor(low / scale.step) * scale.step;
	scale.nr_steps = (int)fmax(ceil((high - scale.low) / scale.step), 1);
	scale.high = scale.low + scale.nr_steps * scale.step;
	return scale;
}

double svg_position(const struct svg_scale *scale, double value)
{
	return scale->from +
	       (value - scale->low) / (scale->high - scale->low) * (scale->to - scale->from);
}

void svg_value_axis(GString *out, const struct svg_scale *scale, double left, double right)
{
	for (int i = 0; i <= scale->nr_steps; i++) {
		double value = (round(scale->low / scale->step) + i) * scale->step;
		double y = svg_position(scale, value);
		g_autofree char *label = g_strdup_printf("%g", value);

		svg_line(out, left, y, right, y, "grid");
		svg_text(out, left - 6, y + 4, 0, "end dim small", label);
	}
}

const char *svg_colour(size_t index)
{
	/* Mid tones, which show on white and on black. */
	static const char *const colours[] = {
		"#3b7dd8", "#e8862e", "#2fa37c", "#d1495b", "#8e6bc9", "#d4b012",
		"#4db8d4", "#a9714b", "#e083b8", "#7f8b99", "#8fb83a", "#4b5aa8",
	};

	return colours[index % G_N_ELEMENTS(colours)];
}

double svg_text_width(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	double width = 0;

	for (const char *at = valid; *at; at = g_utf8_next_char(at))
		width += CHARACTER_WIDTH * (g_unichar_iswide(g_utf8_get_char(at)) ? 2 : 1);
	return width;
}

static char *shortened(const char *label)
{
	g_autofree char *valid = g_utf8_make_valid(label, -1);
	long length = g_utf8_strlen(valid, -1);

	if (length <= MAX_LABEL)
		return g_steal_pointer(&valid);
	return g_strdup_printf("%.*s…%s",
			       (int)(g_utf8_offset_to_pointer(valid, MAX_LABEL / 2) - valid), valid,
			       g_utf8_offset_to_pointer(valid, length - MAX_LABEL / 2 + 1));
}

double svg_label_width(const char *label)
{
	g_autofree char *shown = shortened(label);

	return svg_text_width(shown);
}

double svg_widest_label(const char *const *labels, size_t count)
{
	double widest = 0;

	for (size_t i = 0; i < count; i++)
		widest = fmax(widest, svg_label_width(labels[i]));
	return widest;
}

void svg_text(GString *out, double x, double y, int angle, const char *classes, const char *text)
{
	g_autofree char *turn =
		angle ? g_strdup_printf(" transform=\"rotate(%d %.1f %.1f)\"", angle, x, y) : NULL;
	g_autofree char *tag = g_strdup_printf("text x=\"%.1f\" y=\"%.1f\" class=\"%s\"%s", x, y,
					       classes, turn ?: "");

	html_element(out, tag, "%s", text);
}

void svg_label(GString *out, double x, double y, int angle, const char *classes, const char *label)
{
	g_autofree char *shown = shortened(label);

	g_string_append(out, "<g>");
	html_element(out, "title", "%s", label);
	svg_text(out, x, y, angle, classes, shown);
	g_string_append(out, "</g>");
}

void svg_line(GString *out, double x1, double y1, double x2, double y2, const char *style)
{
	g_string_append_printf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" class=\"%s\"/>\n", x1, y1, x2,
			       y2, style);
}

void svg_rect(GString *out, struct svg_box box, const char *colour, double opacity,
	      const char *tooltip)
{
	g_string_append_printf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"",
			       box.x, box.y, box.width, box.height);
	g_string_append_printf(out, " fill=\"%s\" fill-opacity=\"%.2f\">", colour, opacity);
	html_element(out, "title", "%s", tooltip);
	g_string_append(out, "</rect>");
}

double svg_legend(GString *out, const char *const *names, size_t count, double top, double width)
{
	double x = SVG_MARGIN;

	for (size_t i = 0; i < count; i++) {
		double needed = svg_label_width(names[i]) + 28;

		if (i && x + needed > width) {
			x = SVG_MARGIN;
			top += SVG_LINE;
		}
		svg_rect(out, (struct svg_box){ x, top, 11, 11 }, svg_colour(i), 1, names[i]);
		svg_label(out, x + 16, top + 10, 0, "", names[i]);
		x += needed;
	}
	return count ? top + SVG_LINE + 4 : top;
}

void svg_finish(GString *out, GString *body, const char *title, double width, double height)
{
	/* The heading's font is larger, and bold. */
	width = fmax(width, 1.2 * svg_text_width(title) + 2 * SVG_MARGIN);
	g_string_append(out,
			"<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"chart\" role=\"img\"");
	g_string_append_printf(out, " width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\">\n",
			       width, height, width, height);
	html_element(out, "title", "%s", title);
	g_string_append_printf(out, "<style>%s</style>\n", chart_style);
	g_string_append(out,
			"<rect class=\"paper\" fill=\"#fff\" width=\"100%\" height=\"100%\"/>\n");
	svg_text(out, SVG_MARGIN, 22, 0, "heading", title);
	g_string_append_printf(out, "%s</svg>\n", body->str);
	g_string_free(body, TRUE);
}
