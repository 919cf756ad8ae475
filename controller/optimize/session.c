// SPDX-License-Identifier: GPL-3.0-or-later
#include <sbo/parse.h>

#include "common/files.h"
#include "common/symbols.h"
#include "session.h"

static void dropped_free(void *item)
{
	struct dropped *dropped = item;

	g_free(dropped->version);
	g_free(dropped->problem);
	g_free(dropped);
}

bool session_open(struct session *session, GError **error)
{
	const struct workload *workload = &session->options->workload;

	session->started = g_get_monotonic_time();
	session->baselines = g_new0(struct baseline, workload->n_inputs);
	session->costs.budget = session->options->budget_seconds;
	session->costs.runs = g_new0(double, workload->n_inputs);
	session->costs.sampled = g_new0(double, workload->n_inputs);
	session->dropped = g_ptr_array_new_with_free_func(dropped_free);
	session->binaries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	groundwork_init(&session->groundwork);
	training_init(&session->training, workload->n_inputs);
	session->terms =
		(struct selection){ .book = session->book, .inputs = &session->training.inputs };

	session->project = project_open(workload, error);
	if (!session->project)
		return false;
	session->folder = project_state_path(session->project, "optimize");
	folder_remove(session->folder);
	return folder_create(session->folder, error);
}

void session_close(struct session *session)
{
	g_free(session->verdict.speedups);
	g_ptr_array_unref(session->dropped);
	g_clear_pointer(&session->units, g_ptr_array_unref);
	for (unsigned int i = 0; i < session->training.inputs.all.len; i++)
		baseline_clear(&session->baselines[i]);
	g_hash_table_unref(session->binaries);
	groundwork_clear(&session->groundwork);
	training_clear(&session->training);
	g_free(session->costs.runs);
	g_free(session->costs.sampled);
	g_free(session->baselines);
	saved_build_free(session->plain);
	if (session->folder)
		folder_remove(session->folder);
	g_free(session->folder);
	g_clear_pointer(&session->project, project_close);
}

double session_seconds(const struct session *session)
{
	return (double)(g_get_monotonic_time() - session->started) / G_USEC_PER_SEC;
}

double session_seconds_left(const struct session *session)
{
	return session->costs.budget - session_seconds(session);
}

struct saved_build *session_build(struct session *session, enum build_kind kind, GError **error)
{
	g_autofree char *plan =
		g_strconcat("-fmultiver_plan=", session->folder, "/" PLAN_NAME, NULL);
	g_autofree char *copy = g_strdup_printf("%s/build%d", session->folder, kind);
	const char *fp = session->options->relaxed_fp ? "-fmultiver_fp=relaxed" : NULL;
	const char *const flags[][3] = {
		[BUILD_COUNT] = { "-fmultiver_train=count", fp },
		[BUILD_SEARCH] = { plan, "-fmultiver_train=sample" },
		[BUILD_FINAL] = { plan },
	};
	struct build_recipe recipe = { .flags = flags[kind], .keep_symbols = kind == BUILD_SEARCH };

	if (kind >= BUILD_SEARCH && !write_plan_files(session, session->folder, kind, error))
		return NULL;
	session->nr_builds++;
	if (!project_build(session->project, kind == BUILD_PLAIN ? NULL : &recipe, error))
		return NULL;
	return saved_build_create(project_last_build(session->project), copy, error);
}

bool session_text_size(const struct session *session, const struct saved_build *build,
		       size_t *bytes, GError **error)
{
	const struct saved_file *file;

	*bytes = 0;
	for_each_item(file, build->files) {
		struct records *records;

		if (!g_hash_table_contains(session->binaries, file->origin))
			continue;
		records = records_read(file->path, error);
		if (!records)
			return false;
		*bytes += symbols_text_size(records);
		records_free(records);
	}
	return true;
}

char *pin_setting(const char *version)
{
	return g_strconcat(SBO_ENV_POLICY "=pin:", version, NULL);
}

bool session_run(const struct session *session, const struct saved_build *build,
		 const char *version, unsigned int input, struct run_result *result, GError **error)
{
	g_autofree char *pin = version ? pin_setting(version) : NULL;
	const char *const env[] = { pin, NULL };
	struct variant variant = { version ?: "optimised", build, env };

	return run_variant(&session->baselines[input], &variant, result, error);
}
