// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>

#include "disputes.h"

#define MAX_DISPUTES 10
/* The words of a line in a sites file. */
enum {
	SITE_KIND,
	SITE_CHOICE,
	SITE_LINE,
	SITE_WORK,
	SITE_WORDS
};

/* A line's disputed choices in one training, added up. */
struct line_work {
	struct dispute dispute;
	double work;
	double weightiest;
};

static void dispute_free(void *data)
{
	struct dispute *dispute = data;

	g_free(dispute->line);
	g_free(dispute->choice);
	g_free(dispute);
}

/* Unlike the paper's vectors, this takes no account of a log that never met the choice. */
static bool is_disputed(const struct experiment *experiment, enum study study, size_t number)
{
	bool yes = false, no = false;

	for (unsigned int i = 0; i < experiment->nr_inputs; i++) {
		const struct decision_log *log = &experiment->logs[study][i];

		if (decisions_get(&log->yes, number))
			yes = true;
		else
			no |= decisions_get(&log->met, number);
	}
	return yes && no;
}

static void add_site(GHashTable *lines, const struct experiment *experiment, enum study study,
		     char *const *words, double work)
{
	g_autofree char *key = g_strconcat(words[SITE_KIND], " ", words[SITE_LINE], NULL);
	struct line_work *line = g_hash_table_lookup(lines, key);
	size_t number;

	if (!choices_find(&experiment->choices[study], words[SITE_CHOICE], &number) ||
	    !is_disputed(experiment, study, number))
		return;
	if (!line) {
		line = g_new0(struct line_work, 1);
		line->dispute.line =
			g_uri_unescape_string(words[SITE_LINE], NULL) ?: g_strdup(words[SITE_LINE]);
		line->dispute.study = study;
		g_hash_table_insert(lines, g_steal_pointer(&key), line);
	}
	line->work += work;
	if (work >= line->weightiest) {
		line->weightiest = work;
		line->dispute.number = number;
		g_free(line->dispute.choice);
		line->dispute.choice = g_strdup(words[SITE_CHOICE]);
	}
}

/* Keeps in @largest each line's largest share so far. */
static bool read_sites(GHashTable *largest, const struct experiment *experiment, unsigned int input,
		       GError **error)
{
	g_autoptr(GHashTable) lines =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, dispute_free);
	g_autofree char *path = sites_path(&experiment->trainings[input]);
	GHashTableIter iterator;
	struct sbo_text text;
	void *key, *value;
	double total = 0;

	sbo_text_open(&text, path);
	while (sbo_text_next(&text) &&
	       sbo_text_expect(&text, SITE_WORDS - 1, SITE_WORDS - 1, "CHOICE LINE WORK")) {
		double work = g_ascii_strtod(text.words.items[SITE_WORK], NULL);

		total += sbo_text_is(&text, "total") ? work : 0;
		for_each_study(study)
			if (sbo_text_is(&text, decision_ids[study]))
				add_site(lines, experiment, study, text.words.items, work);
	}
	g_hash_table_iter_init(&iterator, lines);
	while (g_hash_table_iter_next(&iterator, &key, &value)) {
		const struct dispute *known = g_hash_table_lookup(largest, key);
		struct line_work *line = value;

		line->dispute.share = fmin(line->work / total, 1);
		line->dispute.input = input;
		if (known && known->share >= line->dispute.share)
			continue;
		g_hash_table_iter_steal(&iterator);
		g_hash_table_replace(largest, key, line);
	}
	return finish_text(&text, error);
}

static int by_share(const void *a, const void *b)
{
	const struct dispute *first = *(void *const *)a, *second = *(void *const *)b;

	if (first->share != second->share)
		return first->share < second->share ? 1 : -1;
	return strcmp(first->choice, second->choice);
}

GPtrArray *disputes_find(const struct experiment *experiment, GError **error)
{
	g_autoptr(GHashTable) largest =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, dispute_free);
	GHashTableIter iterator;
	GPtrArray *disputes;
	void *key, *value;

	for (unsigned int i = 0; i < experiment->nr_inputs; i++)
		if (!read_sites(largest, experiment, i, error))
			return NULL;
	disputes = g_ptr_array_new_with_free_func(dispute_free);
	g_hash_table_iter_init(&iterator, largest);
	while (g_hash_table_iter_next(&iterator, &key, &value)) {
		g_hash_table_iter_steal(&iterator);
		g_ptr_array_add(disputes, value);
		g_free(key);
	}
	g_ptr_array_sort(disputes, by_share);
	g_ptr_array_set_size(disputes, (int)MIN(disputes->len, MAX_DISPUTES));
	return disputes;
}
