// SPDX-License-Identifier: GPL-3.0-or-later

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "list.h"

static void *allocated(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

/* The capacity is the next power of two, so it need not be stored. */
void *sbo_grow(void *items_address, size_t *len, size_t item_size)
{
	char *items;

	memcpy(&items, items_address, sizeof(items));
	if (!(*len & (*len - 1))) {
		items = allocated(reallocarray(items, *len ? *len * 2 : 1, item_size));
		memcpy(items_address, &items, sizeof(items));
	}
	return memset(items + (*len)++ * item_size, 0, item_size);
}

void *sbo_zalloc(size_t count, size_t size)
{
	return allocated(calloc(count ? count : 1, size));
}

char *sbo_strdup(const char *text)
{
	return text ? allocated(strdup(text)) : NULL;
}

char *sbo_vprintf(const char *format, va_list args)
{
	char *text;

	return allocated(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *sbo_printf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = sbo_vprintf(format, args);
	va_end(args);
	return text;
}

void sbo_words_add(struct sbo_words *words, const char *word)
{
	*sbo_push(words) = sbo_strdup(word);
}

bool sbo_words_contain(const struct sbo_words *words, const char *word)
{
	sbo_for_each(item, words)
		if (!strcmp(*item, word))
			return true;
	return false;
}

void sbo_words_free(struct sbo_words *words)
{
	sbo_for_each(item, words)
		free(*item);
	free(words->items);
	*words = (struct sbo_words){};
}
