// SPDX-License-Identifier: GPL-3.0-or-later
/* The first two builds: the plain one as the reference, and one that counts. */
#include "common/cli.h"
#include "common/files.h"
#include "common/progress.h"
#include "format/dump.h"
#include "session.h"

static bool take_baselines(struct session *session, GError **error)
{
	const struct workload *workload = &session->options->workload;
	struct variant plain = { "plain", NULL, NULL };

	progress_step(-1, "Building the plain program");
	session->plain = session_build(session, BUILD_PLAIN, error);
	if (!session->plain)
		return false;
	plain.build = session->plain;
	session->costs.build = project_last_build(session->project)->seconds;

	progress_step(-1, "Running it on each input");
	for (unsigned int i = 0; i < workload->n_inputs; i++) {
		if (!baseline_take(&session->baselines[i], workload, workload->inputs[i], &plain,
				   error))
			return false;
		session->costs.runs[i] = session->baselines[i].wall_seconds;
		session->costs.all_runs += session->costs.runs[i];
	}
	return true;
}

static bool read_dumps(struct sbo_profile *profile, const char *folder, GError **error)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, error);

	if (!dir)
		return false;
	for (const char *name; (name = g_dir_read_name(dir));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		g_autofree char *problem = NULL;

		if (g_str_has_suffix(name, SBO_DUMP_SUFFIX))
			problem = sbo_profile_add_dump(profile, path);
		if (problem)
			return set_error(error, "%s", problem);
	}
	return true;
}

static bool count_input(struct session *session, const struct saved_build *build,
			unsigned int input, GError **error)
{
	g_autofree char *folder = g_build_filename(session->folder, "counts", NULL);
	g_autofree char *setting = g_strconcat(SBO_DUMP_VARIABLE "=", folder, NULL);
	const char *const env[] = { setting, NULL };
	struct variant variant = { "counting", build, env };
	struct run_result result;

	folder_remove(folder);
	if (!folder_create(folder, error) ||
	    !run_variant(&session->baselines[input], &variant, &result, error))
		return false;
	if (result.outcome != RUN_OK) {
		set_error(error, "%s\n" BUILD_DEPENDENT_ADVICE, result.problem);
		run_result_clear(&result);
		return false;
	}
	return read_dumps(&session->training.counted[input], folder, error);
}

static bool count(struct session *session, GError **error)
{
	unsigned int nr_inputs = session->training.inputs.all.len;
	g_autofree double *cpu_ns = g_new(double, nr_inputs);
	struct saved_build *build;
	bool counted;

	progress_step(-1, "Building it with counters");
	build = session_build(session, BUILD_COUNT, error);
	counted = build;
	if (counted)
		progress_step(-1, "Counting what each input runs");
	for (unsigned int i = 0; counted && i < nr_inputs; i++) {
		counted = count_input(session, build, i, error);
		cpu_ns[i] = session->baselines[i].cpu_seconds * 1e9;
	}
	saved_build_free(build);
	if (counted)
		training_digest(&session->training, cpu_ns);
	return counted;
}

bool survey(struct session *session, GError **error)
{
	if (!take_baselines(session, error) || !count(session, error))
		return false;
	if (!session->training.graph->functions->len)
		return set_error(error,
				 "the runs left no counts. --run must start a program that --build "
				 "compiles and links, and must pass its environment on");
	session->units = choose_units(session->training.graph);
	if (!session->options->only_versions)
		groundwork_choose(&session->groundwork, session->training.graph, session->units);
	return true;
}
