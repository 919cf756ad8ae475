// SPDX-License-Identifier: GPL-3.0-or-later
#include <string.h>

#include "fields.h"

char *field_join(const json_t *object, const char *key, const char *separator)
{
	GString *joined = g_string_new(NULL);

	field_for_each(item, object, key) {
		if (joined->len)
			g_string_append(joined, separator);
		g_string_append(joined, json_string_value(item) ?: "");
	}
	return g_string_free(joined, FALSE);
}

ssize_t find_named(const json_t *list, const char *name)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		if (!strcmp(field_text(json_array_get(list, i), "name"), name))
			return (ssize_t)i;
	}
	return -1;
}

void print_facts(json_t *facts, bool json, void (*print_text)(const json_t *facts))
{
	if (json) {
		print_json(stdout, facts);
	} else {
		print_text(facts);
		json_decref(facts);
	}
}
