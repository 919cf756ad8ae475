// SPDX-License-Identifier: GPL-3.0-or-later

#include <glib.h>

#include "decisions.h"

#define WORD_BITS 64

static uint64_t word_at(const struct decisions *vector, size_t index)
{
	return index < vector->nr_words ? vector->words[index] : 0;
}

static void grow(struct decisions *vector, size_t nr_words)
{
	vector->words = g_renew(uint64_t, vector->words, nr_words);
	while (vector->nr_words < nr_words)
		vector->words[vector->nr_words++] = 0;
}

void decisions_set(struct decisions *vector, size_t choice)
{
	size_t index = choice / WORD_BITS;

	if (index >= vector->nr_words)
		grow(vector, index + index / 4 + 1);
	vector->words[index] |= UINT64_C(1) << (choice % WORD_BITS);
}

bool decisions_get(const struct decisions *vector, size_t choice)
{
	return (word_at(vector, choice / WORD_BITS) >> (choice % WORD_BITS)) & 1;
}

size_t decisions_difference(const struct decisions *a, const struct decisions *b)
{
	size_t difference = 0;

	for (size_t i = 0; i < MAX(a->nr_words, b->nr_words); i++)
		difference += __builtin_popcountll(word_at(a, i) ^ word_at(b, i));
	return difference;
}

size_t decisions_count(const struct decisions *vector)
{
	static const struct decisions noes;

	return decisions_difference(vector, &noes);
}

double decisions_distance(const struct decisions *a, const struct decisions *b)
{
	size_t difference = decisions_difference(a, b);

	if (!difference)
		return 0;
	/* The two counts hold each shared yes twice, and each disputed one once. */
	return 2.0 * (double)difference /
	       (double)(decisions_count(a) + decisions_count(b) + difference);
}

void decisions_unite(struct decisions *vector, const struct decisions *other)
{
	if (other->nr_words > vector->nr_words)
		grow(vector, other->nr_words);
	for (size_t i = 0; i < other->nr_words; i++)
		vector->words[i] |= other->words[i];
}

void decisions_intersect(struct decisions *vector, const struct decisions *other)
{
	for (size_t i = 0; i < vector->nr_words; i++)
		vector->words[i] &= word_at(other, i);
}

void decisions_clear(struct decisions *vector)
{
	g_free(vector->words);
	*vector = (struct decisions){};
}
