// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>
#include <string.h>

#include "common/files.h"
#include "common/html.h"
#include "document.h"

#define TERMINAL_WIDTH 100

#define format_arguments(format)                                 \
	({                                                       \
		va_list arguments;                               \
		char *formatted;                                 \
                                                                 \
		va_start(arguments, format);                     \
		formatted = g_strdup_vprintf(format, arguments); \
		va_end(arguments);                               \
		formatted;                                       \
	})

struct document document_new(enum document_format format, const char *title)
{
	struct document document = { .format = format };

	if (format != DOCUMENT_TERMINAL)
		document.text = format == DOCUMENT_HTML ? html_begin(title) : g_string_new(NULL);
	return document;
}

bool document_save(struct document *document, const char *path, GError **error)
{
	g_autofree char *text = document->format == DOCUMENT_HTML ?
					html_end(document->text) :
					g_string_free(document->text, FALSE);

	if (path)
		return file_replace(path, text, -1, error);
	fputs(text, stdout);
	return true;
}

void document_heading(struct document *document, int level, const char *format, ...)
{
	g_autofree char *text = format_arguments(format);
	g_autofree char *safe = safe_text(text);

	if (document->format == DOCUMENT_HTML)
		html_element(document->text, level == 1 ? "h2" : "h3", "%s", text);
	else
		printf("\n%s%s%s\n", colour_code(stdout, COLOUR_BOLD), safe,
		       colour_code(stdout, COLOUR_RESET));
}

static void print_wrapped(const char *text)
{
	g_autofree char *safe = safe_text(text);
	g_auto(GStrv) words = g_strsplit(safe, " ", -1);
	long column = 0;

	for (char **word = words; *word; word++) {
		long length = g_utf8_strlen(*word, -1);

		if (column + length > TERMINAL_WIDTH && column) {
			putchar('\n');
			column = 0;
		}
		printf("%s%s", column ? " " : "", *word);
		column += length + 1;
	}
	putchar('\n');
}

void document_paragraph(struct document *document, const char *style, const char *format, ...)
{
	g_autofree char *text = format_arguments(format);
	g_autofree char *tag = g_strdup_printf("p class=\"%s\"", style);

	if (document->format == DOCUMENT_HTML)
		html_element(document->text, tag, "%s", text);
	else
		print_wrapped(text);
}

void document_columns(struct document *document, ...)
{
	const char *heading;
	va_list headings;

	if (!document->headings) {
		document->headings = g_ptr_array_new_null_terminated(0, g_free, TRUE);
		document->cells = g_ptr_array_new_with_free_func(g_free);
	}
	va_start(headings, document);
	while ((heading = va_arg(headings, const char *)))
		g_ptr_array_add(document->headings, g_strdup(heading));
	va_end(headings);
}

void document_cell(struct document *document, const char *format, ...)
{
	g_ptr_array_add(document->cells, format_arguments(format));
}

void document_number(struct document *document, int decimals, double value)
{
	if (!isfinite(value))
		document_cell(document, "%s", document->format == DOCUMENT_CSV ? "" : "-");
	else if (document->format == DOCUMENT_CSV)
		document_cell(document, "%.8g", value);
	else
		document_cell(document, "%.*f", decimals, value);
}

/* A spreadsheet runs a cell that starts like a formula, even in quotes, but not after '. */
static void csv_text(GString *out, const char *text)
{
	g_autofree char *safe = safe_text(text);
	g_autoptr(GString) quoted = g_string_new(safe);
	char first = safe[strspn(safe, " ")];

	g_string_replace(quoted, "\"", "\"\"", 0);
	g_string_append_printf(out, "\"%s%s\"", first && strchr("=+-@", first) ? "'" : "",
			       quoted->str);
}

static void write_csv(GString *out, const char *const *headings, unsigned int nr_columns,
		      const GPtrArray *cells)
{
	g_assert(nr_columns);
	for (unsigned int i = 0; i < nr_columns; i++) {
		csv_text(out, headings[i] + (*headings[i] == '>'));
		g_string_append_c(out, i + 1 < nr_columns ? ',' : '\n');
	}
	for (unsigned int i = 0; i < cells->len; i++) {
		if (*headings[i % nr_columns] == '>')
			g_string_append(out, cells->pdata[i]);
		else
			csv_text(out, cells->pdata[i]);
		g_string_append_c(out, (i + 1) % nr_columns ? ',' : '\n');
	}
}

static void print_table(const char *const *headings, unsigned int nr_columns,
			const GPtrArray *cells)
{
	struct libscols_table *table = table_new_from(headings);
	struct libscols_line *row = NULL;

	for (unsigned int i = 0; i < cells->len; i++) {
		if (i % nr_columns == 0)
			row = table_row(table);
		table_cell_take(row, g_strdup(cells->pdata[i]));
	}
	table_print(table, stdout);
}

void document_table_end(struct document *document)
{
	g_autoptr(GPtrArray) columns = g_steal_pointer(&document->headings);
	g_autoptr(GPtrArray) cells = g_steal_pointer(&document->cells);
	const char *const *headings = (const char *const *)columns->pdata;

	switch (document->format) {
	case DOCUMENT_TERMINAL:
		print_table(headings, columns->len, cells);
		break;
	case DOCUMENT_HTML:
		html_table_begin(document->text, headings);
		for (unsigned int i = 0; i < cells->len; i += columns->len)
			html_table_row(document->text, headings,
				       (const char *const *)cells->pdata + i);
		html_table_end(document->text);
		break;
	case DOCUMENT_CSV:
		write_csv(document->text, headings, columns->len, cells);
		break;
	}
}
