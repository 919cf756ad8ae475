// SPDX-License-Identifier: GPL-3.0-or-later
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "output.h"

bool is_terminal(FILE *stream)
{
	return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb");
}

bool wants_colour(FILE *stream)
{
	const char *no_color = g_getenv("NO_COLOR");

	return is_terminal(stream) && !(no_color && *no_color);
}

const char *colour_code(FILE *stream, enum colour colour)
{
	static const char *const codes[] = {
		[COLOUR_RESET] = "\033[0m",   [COLOUR_BOLD] = "\033[1m",
		[COLOUR_RED] = "\033[31m",    [COLOUR_GREEN] = "\033[32m",
		[COLOUR_YELLOW] = "\033[33m",
	};

	return wants_colour(stream) ? codes[colour] : "";
}

static char *escape(const char *text, const char *kept)
{
	GString *safe = g_string_new(NULL);

	while (*text) {
		gunichar character = g_utf8_get_char_validated(text, -1);

		if (g_unichar_validate(character) &&
		    (g_unichar_isprint(character) || strchr(kept, *text))) {
			g_string_append_unichar(safe, character);
			text = g_utf8_next_char(text);
		} else {
			g_string_append_printf(safe, "\\x%02x", (unsigned char)*text++);
		}
	}
	return g_string_free(safe, FALSE);
}

char *safe_text(const char *text)
{
	return escape(text, "");
}

char *safe_lines(const char *text)
{
	return escape(text, "\n\t");
}

void print_safe(FILE *out, const char *format, ...)
{
	g_autofree char *text = NULL, *safe = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	safe = safe_lines(text);
	fputs(safe, out);
}

char *format_duration(double ns)
{
	static const char *const units[] = { "ns", "us", "ms" };

	for (size_t i = 0; i < G_N_ELEMENTS(units); i++, ns /= 1000) {
		if (ns < 999.5)
			return g_strdup_printf("%.3g %s", ns, units[i]);
	}
	return g_strdup_printf(ns < 999.5 ? "%.3g s" : "%.0f s", ns);
}

json_t *json_text(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

	return valid ? json_string(valid) : json_null();
}

json_t *json_number(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

void print_json(FILE *out, json_t *value)
{
	json_dumpf(value, out, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
	fputc('\n', out);
	json_decref(value);
}

static void add_column(struct libscols_table *table, const char *heading)
{
	bool right = *heading == '>';

	scols_table_new_column(table, heading + right, 0, right ? SCOLS_FL_RIGHT : 0);
}

struct libscols_table *table_new_from(const char *const *headings)
{
	struct libscols_table *table = scols_new_table();

	/* A narrow terminal wraps a row, where libsmartcols would drop its last columns. */
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	scols_table_set_column_separator(table, "  ");
	for (; *headings; headings++)
		add_column(table, *headings);
	return table;
}

struct libscols_table *table_new(const char *heading, ...)
{
	struct libscols_table *table = table_new_from((const char *const[]){ NULL });
	va_list headings;

	va_start(headings, heading);
	for (; heading; heading = va_arg(headings, const char *))
		add_column(table, heading);
	va_end(headings);
	return table;
}

struct libscols_line *table_row(struct libscols_table *table)
{
	return scols_table_new_line(table, NULL);
}

void table_cell_take(struct libscols_line *row, char *text)
{
	size_t column = GPOINTER_TO_SIZE(scols_line_get_userdata(row));

	/* libsmartcols escapes control characters as it prints. */
	scols_line_set_data(row, column, text);
	scols_line_set_userdata(row, GSIZE_TO_POINTER(column + 1));
	g_free(text);
}

void table_cell(struct libscols_line *row, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	table_cell_take(row, g_strdup_vprintf(format, arguments));
	va_end(arguments);
}

void table_print(struct libscols_table *table, FILE *out)
{
	scols_table_set_stream(table, out);
	scols_print_table(table);
	scols_unref_table(table);
}
