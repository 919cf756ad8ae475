// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>

#include "common/files.h"
#include "common/output.h"
#include "common/progress.h"
#include "metrics-report.h"
#include "row.h"

/* Few enough to lose little to an interrupt, and to fit in memory together. */
#define BATCH_SIZE 10
/* Positions in a batch. */
#define PLAIN 0
#define CONTROL 1
#define FIRST_OTHER 2

const char *const outcome_names[] = {
	[RUN_OK] = "ok",
	[RUN_FAILED] = "failed",
	[RUN_TIMED_OUT] = "timed out",
	[RUN_DIFFERS] = "output differs",
};

static const char *member_text(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

/* Returns NULL if the file is missing, damaged or out of date. */
static json_t *read_file(const struct job *job)
{
	g_autoptr(json_t) file = json_load_file(job->path, 0, NULL);

	if (json_integer_value(json_object_get(file, "format")) != AESTIMO_FORMAT ||
	    !g_str_equal(member_text(file, "key"), job->key) ||
	    !json_is_array(json_object_get(file, "batches")))
		return NULL;
	return g_steal_pointer(&file);
}

static bool read_seconds(const json_t *array, unsigned int rounds, double *seconds)
{
	for (unsigned int i = 0; i < rounds; i++) {
		seconds[i] = json_number_value(json_array_get(array, i));
		if (seconds[i] <= 0)
			return false;
	}
	return true;
}

static void cell_free(void *cell)
{
	g_free(((struct cell *)cell)->problem);
	g_free(cell);
}

/* @plain is NULL if the plain build went wrong in this batch. */
static void read_cell(struct row *row, const char *digest, const json_t *entry, const double *plain,
		      unsigned int rounds)
{
	struct cell *cell = g_malloc0(sizeof(*cell) + rounds * sizeof(cell->relative[0]));

	for (size_t i = 0; i < G_N_ELEMENTS(outcome_names); i++)
		if (g_str_equal(member_text(entry, "outcome"), outcome_names[i]))
			cell->outcome = i;
	if (cell->outcome != RUN_OK) {
		cell->problem = g_strdup(member_text(entry, "problem"));
	} else if (plain &&
		   read_seconds(json_object_get(entry, "seconds"), rounds, cell->relative)) {
		for (unsigned int i = 0; i < rounds; i++)
			cell->relative[i] /= plain[i];
	} else {
		cell_free(cell);
		return;
	}
	g_hash_table_insert(row->cells, g_strdup(digest), cell);
}

static struct row *row_from_json(const struct job *job, const json_t *file)
{
	unsigned int rounds = job->options->rounds;
	g_autofree double *plain = g_new(double, rounds), *control = g_new(double, rounds);
	struct row *row = g_new0(struct row, 1);
	double nr_timed = 0;
	json_t *batch, *entry;
	const char *digest;
	size_t index;

	row->cells = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, cell_free);
	row->rounds = rounds;
	row->host = g_strdup(member_text(file, "host"));
	json_array_foreach(json_object_get(file, "batches"), index, batch) {
		json_t *builds = json_object_get(batch, "builds");
		json_t *first = json_object_get(builds, job->builds[PLAIN].digest);
		bool timed = read_seconds(json_object_get(first, "seconds"), rounds, plain) &&
			     read_seconds(json_object_get(batch, "control"), rounds, control);

		json_object_foreach(builds, digest, entry)
			read_cell(row, digest, entry, timed ? plain : NULL, rounds);
		if (!timed)
			continue;
		nr_timed++;
		row->noise += ratio_noise(ratio_of_pairs(plain, control, rounds));
		for (unsigned int i = 0; i < rounds; i++)
			row->plain_seconds += plain[i] / rounds;
		row->at_once |= json_is_true(json_object_get(batch, "at_once"));
		row->wall_clock |= json_is_true(json_object_get(batch, "wall_clock"));
	}
	row->noise = nr_timed > 0 ? row->noise / nr_timed : NAN;
	row->plain_seconds = nr_timed > 0 ? row->plain_seconds / nr_timed : NAN;
	return row;
}

void row_free(struct row *row)
{
	if (!row)
		return;
	g_hash_table_unref(row->cells);
	g_free(row->host);
	g_free(row);
}

struct row *row_load(const struct job *job)
{
	g_autoptr(json_t) file = read_file(job);
	struct row *row = row_from_json(job, file);

	for (unsigned int i = 0; row && i < job->nr_builds; i++)
		if (!g_hash_table_contains(row->cells, job->builds[i].digest))
			g_clear_pointer(&row, row_free);
	return row;
}

static GPtrArray *pending_builds(const struct job *job, const json_t *file)
{
	struct row *row = row_from_json(job, file);
	GPtrArray *pending = g_ptr_array_new();

	for (unsigned int i = 0; i < job->nr_builds; i++) {
		const struct cell *cell = g_hash_table_lookup(row->cells, job->builds[i].digest);

		if (!cell || cell->outcome != RUN_OK)
			g_ptr_array_add(pending, (void *)&job->builds[i]);
	}
	row_free(row);
	return pending;
}

unsigned int job_pending(const struct job *job)
{
	g_autoptr(json_t) file = read_file(job);
	g_autoptr(GPtrArray) pending = pending_builds(job, file);

	return pending->len;
}

static json_t *seconds_json(const struct timing *timing, unsigned int variant)
{
	json_t *array = json_array();

	for (unsigned int i = 0; timing->variants[variant].seconds && i < timing->rounds; i++)
		json_array_append_new(array, json_number(timing->variants[variant].seconds[i]));
	return array;
}

static json_t *batch_json(const struct timing *timing, const struct variant *variants)
{
	json_t *builds = json_object();

	for (unsigned int i = 0; i < timing->n_variants; i++) {
		const struct variant_timing *result = &timing->variants[i];
		json_t *entry;

		/* A time means nothing without the pair that it is compared with. */
		for (unsigned int pair = PLAIN; pair <= CONTROL && result->outcome == RUN_OK;
		     pair++)
			result = &timing->variants[pair];
		entry = json_pack("{ss}", "outcome", outcome_names[result->outcome]);
		if (result->outcome == RUN_OK)
			json_object_set_new(entry, "seconds", seconds_json(timing, i));
		else
			json_object_set_new(entry, "problem", json_text(result->problem));
		if (i == CONTROL)
			json_decref(entry);
		else
			json_object_set_new(builds, variants[i].build->digest, entry);
	}
	return json_pack("{sb sb so so}", "at_once", timing->at_once, "wall_clock",
			 timing->wall_clock, "control", seconds_json(timing, CONTROL), "builds",
			 builds);
}

static bool time_batch(const struct job *job, const struct baseline *baseline,
		       const struct kept_build *const *builds, unsigned int count, json_t *file,
		       GError **error)
{
	struct variant variants[FIRST_OTHER + BATCH_SIZE] = { baseline->variant,
							      baseline->variant };
	struct saved_build *loaded[BATCH_SIZE];
	struct timing *timing = NULL;
	g_autofree char *text = NULL;
	unsigned int n;

	for (n = 0; n < count; n++) {
		loaded[n] = saved_build_load(builds[n]->folder, error);
		if (!loaded[n])
			break;
		variants[FIRST_OTHER + n] = (struct variant){ builds[n]->folder, loaded[n], NULL };
	}
	if (n == count)
		timing =
			timing_measure(&(struct timing_request){ .baseline = baseline,
								 .variants = variants,
								 .n_variants = FIRST_OTHER + n,
								 .rounds = job->options->rounds,
								 .mode = TIMING_ONCE,
								 .in_turn = job->options->in_turn },
				       error);
	if (timing) {
		json_array_append_new(json_object_get(file, "batches"),
				      batch_json(timing, variants));
		text = json_dumps(file, JSON_REAL_PRECISION(9));
		timing_free(timing);
	}
	while (n--)
		saved_build_free(loaded[n]);
	return text && file_replace(job->path, text, -1, error);
}

static bool time_batches(const struct job *job, const struct baseline *baseline, json_t *file,
			 GError **error)
{
	g_autoptr(GPtrArray) pending = pending_builds(job, file);
	const struct kept_build *const *builds;
	unsigned int nr_batches, done = 0;

	g_ptr_array_remove(pending, (void *)&job->builds[PLAIN]);
	builds = (const struct kept_build *const *)pending->pdata;
	nr_batches = MAX((pending->len + BATCH_SIZE - 1) / BATCH_SIZE, 1);
	for (unsigned int i = 0; i < nr_batches; i++) {
		unsigned int count = (pending->len - done) / (nr_batches - i);
		double spent = baseline->wall_seconds * job->options->rounds * done;

		progress_step(job->seconds_left - spent, "Timing %u builds on %s (part %u of %u)",
			      pending->len + 1, baseline->input, i + 1, nr_batches);
		if (!time_batch(job, baseline, builds + done, count, file, error))
			return false;
		done += count;
	}
	return true;
}

bool job_run(const struct job *job, GError **error)
{
	const struct workload *workload = &job->options->workload;
	g_autoptr(json_t) file = read_file(job);
	struct saved_build *plain;
	struct baseline baseline;
	bool ok;

	/* Times from two machines cannot be compared. */
	if (!file || !g_str_equal(member_text(file, "host"), g_get_host_name())) {
		json_decref(file);
		file = json_pack("{si ss so s[]}", "format", AESTIMO_FORMAT, "key", job->key,
				 "host", json_text(g_get_host_name()), "batches");
	}
	plain = saved_build_load(job->builds[PLAIN].folder, error);
	if (!plain)
		return false;
	ok = baseline_take(&baseline, workload, workload->inputs[job->input],
			   &(struct variant){ "the plain build", plain, NULL }, error) &&
	     time_batches(job, &baseline, file, error);
	baseline_clear(&baseline);
	saved_build_free(plain);
	return ok;
}
