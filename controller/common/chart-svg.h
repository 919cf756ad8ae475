/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the kinds of chart share. Lengths are in pixels, from the top left corner. */
#ifndef SBO_COMMON_CHART_SVG_H
#define SBO_COMMON_CHART_SVG_H

#include <stddef.h>

#include <glib.h>

#define SVG_MARGIN 12.0
#define SVG_LINE 18.0
#define SVG_TITLE_HEIGHT 36.0
/* The angle of labels that do not fit side by side, and its sine and cosine. */
#define SVG_SLANT (-40)
#define SVG_SLANT_RISE 0.64
#define SVG_SLANT_RUN 0.77

/* Maps values, in round steps from @low to @high, to the pixels @from to @to. */
struct svg_scale {
	double low;
	double high;
	double step;
	int nr_steps;
	double from;
	double to;
};

struct svg_scale svg_scale(double low, double high, int wanted_steps, double from, double to);
double svg_position(const struct svg_scale *scale, double value);
/* Draws a labelled horizontal rule at each step. */
void svg_value_axis(GString *out, const struct svg_scale *scale, double left, double right);

const char *svg_colour(size_t index);
/* Fonts differ, so these are generous estimates. */
double svg_text_width(const char *text);
double svg_label_width(const char *label);
double svg_widest_label(const char *const *labels, size_t count);

/* @classes: any of "middle", "end", "dim" and "small". */
void svg_text(GString *out, double x, double y, int angle, const char *classes, const char *text);
/* The same, with the middle of a long label left to its tooltip. */
void svg_label(GString *out, double x, double y, int angle, const char *classes, const char *label);
/* @style: "grid", "ink" or "ink dashed". */
void svg_line(GString *out, double x1, double y1, double x2, double y2, const char *style);

struct svg_box {
	double x;
	double y;
	double width;
	double height;
};

void svg_rect(GString *out, struct svg_box box, const char *colour, double opacity,
	      const char *tooltip);
/* Draws names beside their colours from @top down, and returns where they end. */
double svg_legend(GString *out, const char *const *names, size_t count, double top, double width);
/* Appends the whole image, and frees @body. */
void svg_finish(GString *out, GString *body, const char *title, double width, double height);

#endif /* SBO_COMMON_CHART_SVG_H */
