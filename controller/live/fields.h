/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A live command gathers its facts once, as JSON, and prints either that or text
 * made from it. These read a field, taking a missing or mistyped one as empty.
 */
#ifndef SBOCTL_FIELDS_H
#define SBOCTL_FIELDS_H

#include "common/output.h"

static inline const char *field_text(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

static inline double field_number(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

static inline bool field_flag(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

static inline bool field_has_number(const json_t *object, const char *key)
{
	return json_is_number(json_object_get(object, key));
}

static inline size_t field_length(const json_t *object, const char *key)
{
	return json_array_size(json_object_get(object, key));
}

/* Declares @item, and sets it to each item of the array at @key. */
#define field_for_each(item, object, key)                                                       \
	for (size_t item##_index = 0; item##_index < field_length(object, key); item##_index++) \
		for (json_t *item = json_array_get(json_object_get(object, key), item##_index); \
		     item; item = NULL)

/* The strings of the array at @key, separated by @separator. */
char *field_join(const json_t *object, const char *key, const char *separator);

/* The position in @list of the object whose "name" is @name, or -1. */
ssize_t find_named(const json_t *list, const char *name);

/* Prints @facts as JSON or through @print_text, and drops the reference. */
void print_facts(json_t *facts, bool json, void (*print_text)(const json_t *facts));

#endif /* SBOCTL_FIELDS_H */
