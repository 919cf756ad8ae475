/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Self-contained HTML pages: no script, and nothing to fetch. Every string given
 * to these functions is text, whatever bytes it holds.
 */
#ifndef SBO_COMMON_HTML_H
#define SBO_COMMON_HTML_H

#include <glib.h>

/* Appends @text so that it stays text in HTML and SVG, in an element or an attribute. */
void html_text(GString *out, const char *text);
/* Appends <@tag>text</@tag>. @tag is trusted, and may carry attributes: "p class=note". */
void html_element(GString *out, const char *tag, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Starts a page with @title as its heading. Classes: verdict, note. */
GString *html_begin(const char *title);
/* Ends @page, and returns its text to g_free(). */
char *html_end(GString *page);

/* Rows end with NULL. Columns whose heading starts with '>' are aligned to the right. */
void html_table_begin(GString *out, const char *const *headings);
void html_table_row(GString *out, const char *const *headings, const char *const *cells);
void html_table_end(GString *out);

#endif /* SBO_COMMON_HTML_H */
