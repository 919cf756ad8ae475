// SPDX-License-Identifier: GPL-3.0-or-later

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "profile.h"
#include "text.h"

#define COUNTS_PER_LINE 16
#define REMEDY "run 'sboctl optimize' again"
/* Values in under this share of the calls are never worth a copy of the function. */
#define RAREST_VALUE_DIVISOR 20

void sbo_profile_write_header(FILE *out)
{
	fprintf(out, "sbo-profile %d\n", SBO_PROFILE_FORMAT);
}

void sbo_profile_write_group(const char *group, FILE *out)
{
	fputs("\ngroup", out);
	sbo_text_write_word(group, out);
	putc('\n', out);
}

void sbo_profile_write_function(const struct sbo_profile_function *function, const char *file,
				FILE *out)
{
	fputs("function", out);
	sbo_text_write_word(function->symbol, out);
	fprintf(out, " %" PRIu32, function->checksum);
	if (file)
		sbo_text_write_word(file, out);
	for (size_t i = 0; i < function->counts.len; i++)
		fprintf(out, "%s %" PRIu64, i % COUNTS_PER_LINE ? "" : "\n\tcounts",
			function->counts.items[i]);
	sbo_for_each(value, &function->values)
		if (value->count >= function->counts.items[0] / RAREST_VALUE_DIVISOR)
			fprintf(out, "\n\tvalue %u %" PRIu64 " %" PRIu64, value->argument,
				value->value, value->count);
	putc('\n', out);
}

static struct sbo_profile *read_group(struct sbo_text *text, struct sbo_profile_file *file)
{
	struct sbo_profile *group = sbo_push(&file->groups);

	if (!sbo_text_once(text, &group->group, "NAME"))
		return NULL;
	for (const struct sbo_profile *other = file->groups.items; other != group; other++)
		if (!strcmp(other->group, group->group))
			sbo_text_fail(text, "there is already a group '%s'; " REMEDY, group->group);
	return group;
}

static void check_counts(struct sbo_text *text, const struct sbo_profile_function *function)
{
	if (function && !function->counts.len)
		sbo_text_fail(text, "'%s' has no counts; " REMEDY, function->symbol);
}

static struct sbo_profile_function *read_function(struct sbo_text *text, struct sbo_profile *group)
{
	struct sbo_profile_function *function;
	char **words = text->words.items;
	uint64_t checksum;

	if (!sbo_text_expect(text, 2, 3, "SYMBOL CHECKSUM [FILE]") ||
	    !sbo_text_integer(text, words[2], UINT32_MAX, &checksum))
		return NULL;
	function = sbo_push(&group->functions);
	function->symbol = sbo_strdup(words[1]);
	function->checksum = (uint32_t)checksum;
	function->file = text->words.len > 3 ? sbo_strdup(words[3]) : NULL;
	return function;
}

static void read_value(struct sbo_text *text, struct sbo_profile_function *function)
{
	char **words = text->words.items;
	uint64_t argument, value, count;

	if (sbo_text_expect(text, 3, 3, "ARGUMENT VALUE COUNT") &&
	    sbo_text_integer(text, words[1], UINT16_MAX, &argument) &&
	    sbo_text_integer(text, words[2], UINT64_MAX, &value) &&
	    sbo_text_integer(text, words[3], UINT64_MAX, &count))
		*sbo_push(&function->values) =
			(struct sbo_profile_value){ (unsigned int)argument, value, count };
}

char *sbo_profile_file_read(struct sbo_profile_file *file, const char *path)
{
	struct sbo_profile_function *function = NULL;
	struct sbo_profile *group = NULL;
	struct sbo_text text;

	*file = (struct sbo_profile_file){};
	sbo_text_open(&text, path);
	sbo_text_header(&text, "sbo-profile", SBO_PROFILE_FORMAT);
	while (sbo_text_next(&text)) {
		if (sbo_text_is(&text, "group")) {
			check_counts(&text, function);
			group = read_group(&text, file);
			function = NULL;
		} else if (group && sbo_text_is(&text, "function")) {
			check_counts(&text, function);
			function = read_function(&text, group);
		} else if (function && sbo_text_is(&text, "counts")) {
			for (size_t i = 1; i < text.words.len; i++)
				sbo_text_integer(&text, text.words.items[i], UINT64_MAX,
						 sbo_push(&function->counts));
		} else if (function && sbo_text_is(&text, "value")) {
			read_value(&text, function);
		} else {
			sbo_text_fail(&text, "'%s' does not belong here; " REMEDY,
				      text.words.items[0]);
		}
	}
	check_counts(&text, function);
	if (text.error)
		sbo_profile_file_free(file);
	sbo_for_each(each, &file->groups)
		sbo_profile_sort(each);
	return sbo_text_close(&text);
}

void sbo_profile_file_free(struct sbo_profile_file *file)
{
	sbo_for_each(group, &file->groups)
		sbo_profile_free(group);
	free(file->groups.items);
	*file = (struct sbo_profile_file){};
}
