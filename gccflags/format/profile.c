// SPDX-License-Identifier: GPL-3.0-or-later

#include <stdlib.h>
#include <string.h>

#include "profile.h"

void sbo_profile_add_value(struct sbo_profile_function *function, unsigned int argument,
			   uint64_t value, uint64_t count)
{
	if (!count)
		return;
	sbo_for_each(known, &function->values) {
		if (known->argument == argument && known->value == value) {
			known->count += count;
			return;
		}
	}
	*sbo_push(&function->values) = (struct sbo_profile_value){ argument, value, count };
}

void sbo_profile_add_call(struct sbo_profile_function *function, const char *symbol, uint64_t count,
			  bool same_file)
{
	if (!count)
		return;
	sbo_for_each(known, &function->calls) {
		if (!strcmp(known->symbol, symbol)) {
			known->count += count;
			return;
		}
	}
	*sbo_push(&function->calls) =
		(struct sbo_profile_call){ sbo_strdup(symbol), count, same_file };
}

/* What ran at all must not round down to never. */
static uint64_t scale(uint64_t count, double weight)
{
	double scaled = (double)count * weight + 0.5;

	if (scaled >= (double)UINT64_MAX)
		return UINT64_MAX;
	return count && scaled < 1 ? 1 : (uint64_t)scaled;
}

static void add_function(struct sbo_profile_function *into, const struct sbo_profile_function *from,
			 double weight)
{
	while (into->counts.len < from->counts.len)
		*sbo_push(&into->counts) = 0;
	for (size_t i = 0; i < from->counts.len; i++)
		into->counts.items[i] += scale(from->counts.items[i], weight);
	sbo_for_each(value, &from->values)
		sbo_profile_add_value(into, value->argument, value->value,
				      scale(value->count, weight));
	sbo_for_each(call, &from->calls)
		sbo_profile_add_call(into, call->symbol, scale(call->count, weight),
				     call->same_file);
	into->flags |= from->flags;
	into->cost += from->cost * weight;
}

static void free_function(struct sbo_profile_function *function)
{
	free(function->symbol);
	free(function->file);
	free(function->refusal);
	free(function->counts.items);
	free(function->values.items);
	sbo_for_each(call, &function->calls)
		free(call->symbol);
	free(function->calls.items);
}

static int compare_functions(const void *left, const void *right)
{
	const struct sbo_profile_function *a = left, *b = right;

	return strcmp(a->symbol, b->symbol) ?:
		       strcmp(a->file ?: "", b->file ?: "") ?:
		       (a->checksum > b->checksum) - (a->checksum < b->checksum);
}

void sbo_profile_sort(struct sbo_profile *profile)
{
	struct sbo_profile_function *last = profile->functions.items;

	if (!profile->functions.len)
		return;
	qsort(last, profile->functions.len, sizeof(*last), compare_functions);
	for (size_t i = 1; i < profile->functions.len; i++) {
		struct sbo_profile_function *function = &profile->functions.items[i];

		if (compare_functions(last, function)) {
			*++last = *function;
			continue;
		}
		add_function(last, function, 1);
		free_function(function);
	}
	profile->functions.len = last + 1 - profile->functions.items;
}

void sbo_profile_merge(struct sbo_profile *into, const struct sbo_profile *from, double weight)
{
	sbo_for_each(function, &from->functions) {
		struct sbo_profile_function *copy = sbo_push(&into->functions);

		copy->symbol = sbo_strdup(function->symbol);
		copy->file = sbo_strdup(function->file);
		copy->refusal = sbo_strdup(function->refusal);
		copy->checksum = function->checksum;
		copy->size = function->size;
		add_function(copy, function, weight);
	}
	sbo_profile_sort(into);
}

const struct sbo_profile_function *sbo_profile_find(const struct sbo_profile *profile,
						    const char *symbol)
{
	const struct sbo_profile_function *functions = profile->functions.items;
	size_t low = 0, high = profile->functions.len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(functions[middle].symbol, symbol) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == profile->functions.len || strcmp(functions[low].symbol, symbol) != 0)
		return NULL;
	return &functions[low];
}

void sbo_profile_free(struct sbo_profile *profile)
{
	free(profile->group);
	sbo_for_each(function, &profile->functions)
		free_function(function);
	free(profile->functions.items);
	*profile = (struct sbo_profile){};
}
