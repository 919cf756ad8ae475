/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Headings, paragraphs and tables, written once for the terminal, an HTML page or a CSV file. */
#ifndef SBOCTL_AESTIMO_DOCUMENT_H
#define SBOCTL_AESTIMO_DOCUMENT_H

#include "common/output.h"

enum document_format {
	DOCUMENT_TERMINAL,
	DOCUMENT_HTML,
	DOCUMENT_CSV, /* takes one table, and nothing else */
};

struct document {
	enum document_format format;
	GString *text; /* NULL for the terminal; charts are appended to a page's */
	GPtrArray *headings; /* of the open table */
	GPtrArray *cells;
};

struct document document_new(enum document_format format, const char *title);
/* Writes a page or CSV to @path, or to standard output if that is NULL, and frees it. */
bool document_save(struct document *document, const char *path, GError **error);

void document_heading(struct document *document, int level, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
/* @style is its class in a page, such as "verdict" or "note". */
void document_paragraph(struct document *document, const char *style, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Takes headings, then NULL. One that starts with '>' is over numbers. May be repeated. */
void document_columns(struct document *document, ...) G_GNUC_NULL_TERMINATED;
/* Cells fill the table row by row. */
void document_cell(struct document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* NAN is shown as missing. */
void document_number(struct document *document, int decimals, double value);
void document_table_end(struct document *document);

#endif /* SBOCTL_AESTIMO_DOCUMENT_H */
