// SPDX-License-Identifier: GPL-3.0-or-later

#include <string.h>

#include "html.h"

static const char page_style[] =
	":root{color-scheme:light dark;--paper:#fff;--ink:#1f2328;--dim:#59636e;"
	"--rule:#d8dee4;--panel:#f3f6fa}\n"
	"@media(prefers-color-scheme:dark){:root{--paper:#0d1117;--ink:#e6edf3;--dim:#9aa4af;"
	"--rule:#30363d;--panel:#161d27}}\n"
	"body{background:var(--paper);color:var(--ink);font:15px/1.5 system-ui,sans-serif;"
	"max-width:64rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}\n"
	"h2{margin-top:2.5rem;border-bottom:1px solid var(--rule)}\n"
	"h3{margin:1.8rem 0 .4rem}\n"
	"svg{display:block;max-width:100%;height:auto;margin:1.2rem 0}\n"
	".verdict{background:var(--panel);border-left:4px solid #3b7dd8;margin:0;"
	"padding:.5rem 1rem;font-size:1.1rem}\n"
	".note{color:var(--dim)}\n"
	".table{overflow-x:auto}\n"
	"table{border-collapse:collapse;margin:.8rem 0;font-variant-numeric:tabular-nums}\n"
	"th,td{border-bottom:1px solid var(--rule);padding:.2rem .7rem;text-align:left;"
	"overflow-wrap:break-word}\n"
	".right{text-align:right}\n";

void html_text(GString *out, const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);

		/* XML has no way to spell most control characters, escaped or not. */
		if (g_unichar_iscntrl(c) || c == 0xfffe || c == 0xffff)
			g_string_append_unichar(out, 0xfffd);
		else if (c < 0x80 && strchr("<>&\"'", (int)c))
			g_string_append_printf(out, "&#%u;", c);
		else
			g_string_append_unichar(out, c);
	}
}

void html_element(GString *out, const char *tag, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	g_string_append_printf(out, "<%s>", tag);
	html_text(out, text);
	g_string_append_printf(out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

GString *html_begin(const char *title)
{
	GString *page = g_string_new(
		"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
		"<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n");

	html_element(page, "title", "%s", title);
	g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n", page_style);
	html_element(page, "h1", "%s", title);
	return page;
}

char *html_end(GString *page)
{
	g_string_append(page, "</body>\n</html>\n");
	return g_string_free(page, FALSE);
}

void html_table_begin(GString *out, const char *const *headings)
{
	g_string_append(out, "<div class=\"table\"><table>\n<tr>");
	for (; *headings; headings++) {
		gboolean right = **headings == '>';

		html_element(out, right ? "th class=\"right\"" : "th", "%s", *headings + right);
	}
	g_string_append(out, "</tr>\n");
}

void html_table_row(GString *out, const char *const *headings, const char *const *cells)
{
	g_string_append(out, "<tr>");
	for (; *headings && *cells; headings++, cells++)
		html_element(out, **headings == '>' ? "td class=\"right\"" : "td", "%s", *cells);
	g_string_append(out, "</tr>\n");
}

void html_table_end(GString *out)
{
	g_string_append(out, "</table></div>\n");
}
