// SPDX-License-Identifier: GPL-3.0-or-later
/* The steps of the experiment that build the program, or train it. */

#include <string.h>

#include "common/cli.h"
#include "common/files.h"
#include "common/progress.h"
#include "experiment.h"
#include "store.h"

#define SITES_FILE "sites.txt"
#define UNITS_FOLDER "units"
#define BINARIES_FOLDER "bin"

/* Where a build that runs its own tools leaves their profiles, and the others' paths start. */
static char *profile_root(const struct experiment *experiment)
{
	return project_state_path(experiment->project, "aestimo-profile");
}

static void add_flag(GStrvBuilder *flags, const char *name, const char *value)
{
	g_autofree char *flag = g_strconcat(name, value, NULL);

	g_strv_builder_add(flags, flag);
}

/* GCC garbles a plugin's argument that holds '='. */
static void add_plugin_path(GStrvBuilder *flags, const char *name, const char *path)
{
	g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
	g_autofree char *flag = g_strdup_printf("-fplugin-arg-aestimo-%s=", name);

	add_flag(flags, flag, escaped);
}

/* New flags must not fail a build with warnings, nor make identical code look different. */
static GStrvBuilder *new_flags(void)
{
	GStrvBuilder *flags = g_strv_builder_new();

	g_strv_builder_add_many(flags, "-w", "-gno-record-gcc-switches", NULL);
	return flags;
}

/* Split functions and link-time inlining would give each build choices of its own. */
static GStrvBuilder *logging_flags(const struct experiment *experiment, const char *folder)
{
	g_autofree char *units = g_build_filename(folder, UNITS_FOLDER, NULL);
	g_autofree char *root = g_get_current_dir();
	GStrvBuilder *flags = new_flags();

	g_strv_builder_add_many(flags, "-fno-partial-inlining", "-fno-lto", NULL);
	add_flag(flags, "-fplugin=", experiment->plugin);
	add_plugin_path(flags, "root", root);
	add_plugin_path(flags, "log", units);
	return flags;
}

static void add_profile(GStrvBuilder *flags, const char *option, const struct training *training)
{
	g_autofree char *profile = g_build_filename(training->folder, "profile", NULL);

	add_flag(flags, option, profile);
	/* Threads update the counters without a lock. */
	g_strv_builder_add(flags, "-fprofile-correction");
}

/* Joins the objects' files, sorted so that the same decisions make the same file. */
static bool join_units(const char *folder, const char *name, GError **error)
{
	g_autofree char *units = g_build_filename(folder, UNITS_FOLDER, NULL);
	g_autofree char *joined = g_build_filename(folder, name, NULL);
	g_autoptr(GPtrArray) entries = sorted_entries(units, error);
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GPtrArray) lines = g_ptr_array_new();
	g_autoptr(GString) sorted = g_string_new(NULL);
	char *rest;

	for (unsigned int i = 0; entries && i < entries->len; i++) {
		g_autofree char *path = g_build_filename(units, entries->pdata[i], NULL);
		g_autofree char *part = NULL;

		if (!g_str_has_suffix(path, name))
			continue;
		if (!g_file_get_contents(path, &part, NULL, error))
			return false;
		g_string_append(text, part);
	}
	for (char *line = strtok_r(text->str, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest))
		g_ptr_array_add(lines, line);
	sort_paths(lines);
	for (unsigned int i = 0; i < lines->len; i++)
		g_string_append_printf(sorted, "%s\n", (char *)lines->pdata[i]);
	return entries && file_replace(joined, sorted->str, -1, error);
}

static bool join_journals(const char *folder, GError **error)
{
	for_each_study(study) {
		g_autofree char *name = g_strconcat(decision_ids[study], ".log", NULL);

		if (!join_units(folder, name, error))
			return false;
	}
	return join_units(folder, SITES_FILE, error);
}

/**
 * struct build_step - one build of the project
 * @what: for the progress line
 * @folder: its step's folder
 * @key: its step's key; NULL to build in any case
 * @flags: NULL for the plain build
 * @logs: the flags make the plugin log into @folder
 * @kept: gets its binaries; NULL if only its logs matter
 */
struct build_step {
	const char *what;
	const char *folder;
	const char *key;
	GStrvBuilder *flags;
	bool logs;
	struct kept_build *kept;
};

void kept_build_clear(struct kept_build *build)
{
	g_clear_pointer(&build->folder, g_free);
	g_clear_pointer(&build->digest, g_free);
}

static bool keep(struct kept_build *kept, struct saved_build *saved)
{
	if (!saved)
		return false;
	*kept = (struct kept_build){ g_strdup(saved->folder), g_strdup(saved->digest) };
	saved_build_free(saved);
	return true;
}

static bool build(struct experiment *experiment, const struct build_step *step, GError **error)
{
	g_autofree char *binaries = g_build_filename(step->folder, BINARIES_FOLDER, NULL);
	g_autofree char *units = g_build_filename(step->folder, UNITS_FOLDER, NULL);
	g_auto(GStrv) flags = step->flags ? g_strv_builder_end(step->flags) : NULL;
	const struct build_recipe recipe = { .flags = (const char *const *)flags };
	double left =
		experiment->builds_left * experiment->build_seconds + experiment->timing_seconds;
	const struct build_log *log;

	experiment->builds_left -= experiment->builds_left > 0;
	if (step->key && step_is_done(step->folder, step->key) &&
	    (!step->kept || keep(step->kept, saved_build_load(binaries, NULL))))
		return true;
	progress_step(left > 0 ? left : -1, "Building %s", step->what);
	if (!step_begin(step->folder, error) || (step->logs && !folder_create(units, error)) ||
	    !project_build(experiment->project, flags ? &recipe : NULL, error))
		return false;
	log = project_last_build(experiment->project);
	experiment->build_seconds = experiment->build_seconds > 0 ?
					    0.75 * experiment->build_seconds + 0.25 * log->seconds :
					    log->seconds;
	if (step->kept && !keep(step->kept, saved_build_create(log, binaries, error)))
		return false;
	if (step->logs && !join_journals(step->folder, error))
		return false;
	return !step->key || step_finish(step->folder, step->key, error);
}

static char *log_path(const char *folder, enum study study)
{
	return g_strdup_printf("%s/%s.log", folder, decision_ids[study]);
}

static char *logged_folder(const struct training *training)
{
	return g_build_filename(training->folder, "logs", NULL);
}

char *sites_path(const struct training *training)
{
	g_autofree char *folder = logged_folder(training);

	return g_build_filename(folder, SITES_FILE, NULL);
}

/* GCC names a profile after the whole path of its object, and drops it if that is too long. */
static bool check_path_length(const struct compilation *compilation, GError **error)
{
	if (strlen(compilation->output) + strlen(".gcda") < NAME_MAX)
		return true;
	return set_error(error, "GCC cannot keep a profile for %s; build in a shorter path",
			 compilation->output);
}

/* Only building can show what a changed header, makefile or compiler has outdated. */
static bool find_key(struct experiment *experiment, GError **error)
{
	const struct workload *workload = &experiment->options->workload;
	const GPtrArray *compiled = project_last_build(experiment->project)->compiled;
	g_autoptr(GPtrArray) sources = g_ptr_array_new();

	experiment->key = make_key(SBO_VERSION, workload->build, workload->clean ?: "",
				   experiment->statics[STUDY_PGO].digest, NULL);
	for (unsigned int i = 0; i < compiled->len; i++) {
		const struct compilation *compilation = compiled->pdata[i];

		if (!check_path_length(compilation, error))
			return false;
		g_ptr_array_add(sources, compilation->source);
	}
	sort_paths(sources);
	for (unsigned int i = 0; i < sources->len; i++)
		if (!key_add_content(&experiment->key, sources->pdata[i], error))
			return false;
	return key_add_content(&experiment->key, experiment->plugin, error);
}

bool build_statics(struct experiment *experiment, GError **error)
{
	g_autofree char *plain = g_build_filename(experiment->out, "plain", NULL);
	g_autofree char *folder = g_build_filename(experiment->out, "static", NULL);
	g_autoptr(GStrvBuilder) flags = logging_flags(experiment, folder);
	struct kept_build *statics = experiment->statics;

	if (!build(experiment,
		   &(struct build_step){ "the plain program", plain, NULL, NULL, false,
					 &statics[STUDY_PGO] },
		   error) ||
	    !find_key(experiment, error) ||
	    !build(experiment,
		   &(struct build_step){ "the static program", folder, NULL, flags, true,
					 &statics[STUDY_INLINING] },
		   error))
		return false;
	statics[STUDY_IF_CONVERSION] =
		(struct kept_build){ g_strdup(statics[STUDY_INLINING].folder),
				     g_strdup(statics[STUDY_INLINING].digest) };
	for_each_transformation(study) {
		g_autofree char *path = log_path(folder, study);

		if (!key_add_content(&experiment->key, path, error) ||
		    !log_read(static_log(experiment, study), path, &experiment->choices[study],
			      error))
			return false;
	}
	experiment->plain = saved_build_load(statics[STUDY_PGO].folder, error);
	return experiment->plain;
}

bool build_instrumented(struct experiment *experiment, GError **error)
{
	g_autofree char *folder = g_build_filename(experiment->out, "instrumented", NULL);
	g_autofree char *root = profile_root(experiment);
	g_autoptr(GStrvBuilder) flags = new_flags();
	struct kept_build kept = {};

	add_flag(flags, "-fprofile-generate=", root);
	if (build(experiment,
		  &(struct build_step){ "the instrumented program", folder, experiment->key, flags,
					false, &kept },
		  error))
		experiment->instrumented = saved_build_load(kept.folder, error);
	kept_build_clear(&kept);
	folder_remove(root);
	return experiment->instrumented;
}

static bool train(const struct input *input, const struct variant *variant, GError **error)
{
	struct run_result result = {};
	bool ok = run_variant(&input->baseline, variant, &result, error);

	if (ok && result.outcome != RUN_OK)
		ok = set_error(error, "cannot train on %s (%s): %s", input->name,
			       outcome_names[result.outcome], result.problem);
	run_result_clear(&result);
	return ok;
}

/* Runs that share a folder add to its counts, which merges their profiles. */
bool take_profile(struct experiment *experiment, const struct training *training, GError **error)
{
	g_autofree char *folder = g_build_filename(training->folder, "profile", NULL);
	g_autofree char *root = profile_root(experiment);
	g_auto(GStrv) parts = g_strsplit(root, "/", -1);
	g_autofree char *prefix = g_strconcat("GCOV_PREFIX=", folder, NULL);
	g_autofree char *strip = g_strdup_printf("GCOV_PREFIX_STRIP=%u", g_strv_length(parts) - 1);
	const char *const env[] = { prefix, strip, NULL };
	const struct variant variant = { "the instrumented build", experiment->instrumented, env };
	g_autoptr(GPtrArray) written = NULL;

	if (step_is_done(folder, training->key))
		return true;
	progress_step(experiment->builds_left * experiment->build_seconds +
			      experiment->timing_seconds,
		      "Training on %s", training->name);
	if (!step_begin(folder, error))
		return false;
	for (unsigned int i = 0; i < experiment->nr_inputs; i++)
		if (training->uses[i] && !train(&experiment->inputs[i], &variant, error))
			return false;
	written = sorted_entries(folder, error);
	if (written && !written->len)
		return set_error(
			error,
			"training on %s wrote no profile; the program must end with exit(), or by returning from main()",
			training->name);
	return written && step_finish(folder, training->key, error);
}

bool build_pgo(struct experiment *experiment, struct training *training, GError **error)
{
	g_autofree char *folder = g_build_filename(training->folder, study_ids[STUDY_PGO], NULL);
	g_autofree char *what = g_strdup_printf("with PGO from %s", training->name);
	g_autoptr(GStrvBuilder) flags = new_flags();

	add_profile(flags, "-fprofile-use=", training);
	return build(experiment,
		     &(struct build_step){ what, folder, training->key, flags, false,
					   &training->builds[STUDY_PGO] },
		     error);
}

/* Trainings that made the same decisions share one replay. */
static bool build_replay(struct experiment *experiment, unsigned int index, enum study study,
			 GError **error)
{
	struct training *training = &experiment->trainings[index];
	struct decision_log *log = &experiment->logs[study][index], replayed = {};
	g_autofree char *logged = logged_folder(training);
	g_autofree char *units = g_build_filename(logged, UNITS_FOLDER, NULL);
	g_autofree char *path = log_path(logged, study);
	g_autofree char *what =
		g_strdup_printf("with the %s of %s", study_ids[study], training->name);
	g_autofree char *argument = g_strconcat("replay-", study_ids[study], NULL);
	g_autofree char *text = NULL, *name = NULL, *folder = NULL, *replayed_path = NULL;
	g_autoptr(GStrvBuilder) flags = NULL;
	bool ok;

	if (!g_file_get_contents(path, &text, NULL, error))
		return false;
	name = store_name(study_ids[study], text);
	folder = g_build_filename(experiment->out, "replays", name, NULL);
	replayed_path = log_path(folder, study);
	flags = logging_flags(experiment, folder);
	add_plugin_path(flags, argument, units);
	ok = build(experiment,
		   &(struct build_step){ what, folder, experiment->key, flags, true,
					 &training->builds[study] },
		   error) &&
	     log_read(&replayed, replayed_path, &experiment->choices[study], error);
	training->fidelity[study] = log_fidelity(log, &replayed);
	log_clear(&replayed);
	return ok;
}

bool build_replays(struct experiment *experiment, unsigned int training_index, GError **error)
{
	struct training *training = &experiment->trainings[training_index];
	g_autofree char *folder = logged_folder(training);
	g_autofree char *what = g_strdup_printf("to log the decisions of %s", training->name);
	g_autoptr(GStrvBuilder) flags = logging_flags(experiment, folder);

	/*
	 * As in the paper, this differs from the static build in the profile, and not in the loop
	 * passes that -fprofile-use turns on. The instrumented build had -finline-functions.
	 */
	g_strv_builder_add_many(flags, "-fbranch-probabilities", "-finline-functions", NULL);
	add_profile(flags, "-fprofile-dir=", training);
	if (!build(experiment,
		   &(struct build_step){ what, folder, training->key, flags, true, NULL }, error))
		return false;
	for_each_study(study) {
		g_autofree char *path = log_path(folder, study);

		if (!log_read(&experiment->logs[study][training_index], path,
			      &experiment->choices[study], error) ||
		    (study != STUDY_PGO && !build_replay(experiment, training_index, study, error)))
			return false;
	}
	return true;
}
