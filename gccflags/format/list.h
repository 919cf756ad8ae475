/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Growable arrays and allocation for the file formats. They are linked into the
 * compiler, which should not have to load GLib for every file it compiles.
 * Running out of memory ends the process.
 */
#ifndef SBO_FORMAT_LIST_H
#define SBO_FORMAT_LIST_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define SBO_LIST(type)       \
	struct {             \
		type *items; \
		size_t len;  \
	}

struct sbo_words {
	char **items;
	size_t len;
};

/* Appends a zeroed item and returns its address. Earlier items may move. */
#define sbo_push(list) \
	((__typeof__((list)->items))sbo_grow(&(list)->items, &(list)->len, sizeof(*(list)->items)))

#define sbo_for_each(item, list)                               \
	for (__typeof__(*(list)->items) *item = (list)->items; \
	     item != (list)->items + (list)->len; item++)

void *sbo_grow(void *items_address, size_t *len, size_t item_size);
void *sbo_zalloc(size_t count, size_t size);
/* Returns NULL for NULL. */
char *sbo_strdup(const char *text);
char *sbo_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *sbo_vprintf(const char *format, va_list args) __attribute__((format(printf, 1, 0)));

void sbo_words_add(struct sbo_words *words, const char *word);
bool sbo_words_contain(const struct sbo_words *words, const char *word);
void sbo_words_free(struct sbo_words *words);

#endif /* SBO_FORMAT_LIST_H */
