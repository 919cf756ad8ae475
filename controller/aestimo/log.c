// SPDX-License-Identifier: GPL-3.0-or-later

#include <string.h>

#include "common/cli.h"
#include "log.h"

#define CHUNK_BYTES 65536

void choices_init(struct choices *choices)
{
	*choices = (struct choices){
		.numbers = g_hash_table_new(g_str_hash, g_str_equal),
		.names = g_ptr_array_new(),
		.text = g_string_chunk_new(CHUNK_BYTES),
	};
}

void choices_clear(struct choices *choices)
{
	g_hash_table_unref(choices->numbers);
	g_ptr_array_unref(choices->names);
	g_string_chunk_free(choices->text);
}

bool choices_find(const struct choices *choices, const char *name, size_t *number)
{
	void *value;

	if (!g_hash_table_lookup_extended(choices->numbers, name, NULL, &value))
		return false;
	*number = GPOINTER_TO_SIZE(value);
	return true;
}

/* Logs of one program list much the same choices in the same order, so @guess is often right. */
static size_t choice_number(struct choices *choices, const char *name, size_t guess)
{
	size_t number = choices->names->len;
	char *copy;

	if (guess < choices->names->len && !strcmp(choices->names->pdata[guess], name))
		return guess;
	if (choices_find(choices, name, &number))
		return number;
	copy = g_string_chunk_insert(choices->text, name);
	g_ptr_array_add(choices->names, copy);
	g_hash_table_insert(choices->numbers, copy, GSIZE_TO_POINTER(number));
	return number;
}

static bool read_decision(struct decision_log *log, struct sbo_text *text, struct choices *choices,
			  size_t *next)
{
	const char *name = text->words.items[0];
	const char *answer = text->words.len == 2 ? text->words.items[1] : "";
	bool yes = !g_ascii_strcasecmp(answer, "yes");
	size_t number;

	if (!yes && g_ascii_strcasecmp(answer, "no"))
		return sbo_text_fail(
			text, "expected a choice and then yes or no, as in '%.200s yes'", name);
	number = choice_number(choices, name, *next);
	*next = number + 1;
	if (number >= MAX_CHOICES)
		return sbo_text_fail(text, "the logs hold over %d different choices; compare fewer",
				     MAX_CHOICES);
	if (decisions_get(&log->met, number) && decisions_get(&log->yes, number) != yes)
		return sbo_text_fail(
			text, "this contradicts an earlier line on '%.200s'; remove one", name);
	decisions_set(&log->met, number);
	if (yes)
		decisions_set(&log->yes, number);
	return true;
}

bool finish_text(struct sbo_text *text, GError **error)
{
	g_autofree char *problem = sbo_text_close(text);

	return !problem || set_error(error, "%s", problem);
}

bool log_read(struct decision_log *log, const char *path, struct choices *choices, GError **error)
{
	struct sbo_text text;
	size_t next = 0;

	sbo_text_open(&text, path);
	while (sbo_text_next(&text) && read_decision(log, &text, choices, &next))
		continue;
	return finish_text(&text, error);
}

void log_clear(struct decision_log *log)
{
	decisions_clear(&log->met);
	decisions_clear(&log->yes);
}

struct fidelity log_fidelity(const struct decision_log *log, const struct decision_log *replay)
{
	struct decisions shared = {}, wanted = {}, made = {};
	struct fidelity fidelity = { .logged = decisions_count(&log->met) };

	decisions_unite(&shared, &log->met);
	decisions_intersect(&shared, &replay->met);
	decisions_unite(&wanted, &log->yes);
	decisions_intersect(&wanted, &shared);
	decisions_unite(&made, &replay->yes);
	decisions_intersect(&made, &shared);
	fidelity.met = decisions_count(&shared);
	fidelity.agreed = fidelity.met - decisions_difference(&wanted, &made);
	decisions_clear(&shared);
	decisions_clear(&wanted);
	decisions_clear(&made);
	return fidelity;
}
