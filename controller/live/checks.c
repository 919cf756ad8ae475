// SPDX-License-Identifier: GPL-3.0-or-later
#include "checks.h"

json_t *check_result(const struct check *check, const char *remedy, const char *finding, ...)
{
	const char *failure = check->needed ? CHECK_BROKEN : CHECK_LIMITED;
	g_autofree char *text = NULL;
	va_list arguments;

	va_start(arguments, finding);
	text = g_strdup_vprintf(finding, arguments);
	va_end(arguments);
	return json_pack("{s:s, s:s, s:o, s:o, s:s?}", "name", check->name, "status",
			 remedy ? failure : CHECK_OK, "finding", json_text(g_strchomp(text)),
			 "remedy", json_text(remedy), "without", remedy ? check->without : NULL);
}
