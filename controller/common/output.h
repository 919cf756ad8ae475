/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Text, colour, tables and JSON. Whatever came from outside sboctl stays text in each. */
#ifndef SBOCTL_OUTPUT_H
#define SBOCTL_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <glib.h>
#include <jansson.h>
#include <libsmartcols.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

enum colour {
	COLOUR_RESET,
	COLOUR_BOLD,
	COLOUR_RED,
	COLOUR_GREEN,
	COLOUR_YELLOW,
};

/* Whether @stream is a terminal that can redraw a line, as progress needs. */
bool is_terminal(FILE *stream);
/* Whether it is one, and NO_COLOR is not set. */
bool wants_colour(FILE *stream);
/* The escape sequence, or "" where colour is not wanted. */
const char *colour_code(FILE *stream, enum colour colour);

/* A copy of @text with control characters and invalid bytes written as \xNN. */
char *safe_text(const char *text);
/* The same, but newlines and tabs stay. */
char *safe_lines(const char *text);
/* fprintf() through safe_lines(). */
void print_safe(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Three significant digits and a unit, such as "1.25 ms". */
char *format_duration(double ns);

/* A JSON string from any bytes; JSON null from NULL. */
json_t *json_text(const char *text);
/* A JSON number; JSON null from a NaN or an infinity. */
json_t *json_number(double value);
/* Prints @value, indented, and drops the reference to it. */
void print_json(FILE *out, json_t *value);

/* Takes the headings, then NULL. One that starts with '>' is aligned to the right. */
struct libscols_table *table_new(const char *heading, ...) G_GNUC_NULL_TERMINATED;
struct libscols_table *table_new_from(const char *const *headings);
struct libscols_line *table_row(struct libscols_table *table);
/* Fills the first cell of @row that has not been filled yet. */
void table_cell(struct libscols_line *row, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same, with text that it frees. */
void table_cell_take(struct libscols_line *row, char *text);
/* Prints @table and frees it. */
void table_print(struct libscols_table *table, FILE *out);

#endif /* SBOCTL_OUTPUT_H */
