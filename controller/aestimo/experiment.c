// SPDX-License-Identifier: GPL-3.0-or-later
/* The order of the experiment's steps. */

#include <string.h>

#include "common/cli.h"
#include "common/files.h"
#include "common/progress.h"
#include "common/snapshot.h"
#include "experiment.h"
#include "launcher.h"
#include "store.h"

/* Whole PGO, the build that logs, and two replays. */
#define BUILDS_PER_TRAINING 4
/* Plain, static, instrumented, the recommended training, and plain again. */
#define OTHER_BUILDS 5
/* The share that the identical pairs add to the timed runs. */
#define CONTROL_OVERHEAD 1.25

const char *const study_ids[] = {
	[STUDY_PGO] = "pgo",
	[STUDY_INLINING] = "inlining",
	[STUDY_IF_CONVERSION] = "if-conversion",
};

const char *const decision_ids[] = {
	[STUDY_PGO] = "loop-speed",
	[STUDY_INLINING] = "inlining",
	[STUDY_IF_CONVERSION] = "if-conversion",
};

const char *const study_titles[] = {
	[STUDY_PGO] = "Whole PGO",
	[STUDY_INLINING] = "Inlining",
	[STUDY_IF_CONVERSION] = "If-conversion",
};

/* Inputs go by their file names, unless those are not enough to tell them apart. */
static void name_inputs(struct experiment *experiment)
{
	char *const *words = experiment->options->workload.inputs;
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	bool unique = true;

	for (unsigned int i = 0; i < experiment->nr_inputs; i++) {
		experiment->inputs[i].name = g_file_test(words[i], G_FILE_TEST_EXISTS) ?
						     g_path_get_basename(words[i]) :
						     g_strdup(words[i]);
		unique &= g_hash_table_add(seen, experiment->inputs[i].name);
	}
	for (unsigned int i = 0; !unique && i < experiment->nr_inputs; i++) {
		g_free(experiment->inputs[i].name);
		experiment->inputs[i].name = g_strdup(words[i]);
	}
}

void training_define(struct training *training, const struct experiment *experiment,
		     const bool *uses)
{
	g_autoptr(GString) name = g_string_new(NULL), words = g_string_new(NULL);
	g_autoptr(GString) keys = g_string_new(NULL);
	g_autofree char *folder = NULL;
	unsigned int count = 0;

	for (unsigned int i = 0; i < experiment->nr_inputs; i++) {
		if (!uses[i])
			continue;
		g_string_append_printf(name, "%s%s", count++ ? " + " : "",
				       experiment->inputs[i].name);
		g_string_append_printf(words, "%s\n", experiment->options->workload.inputs[i]);
		g_string_append(keys, experiment->inputs[i].key);
	}
	if (count == experiment->nr_inputs)
		g_string_assign(name, "all inputs");
	folder = store_name(name->str, words->str);
	*training = (struct training){
		.name = g_strdup(name->str),
		.uses = g_memdup2(uses, experiment->nr_inputs * sizeof(*uses)),
		.folder = g_build_filename(experiment->out, "trained", folder, NULL),
		.key = make_key(experiment->key, experiment->run_key, keys->str, NULL),
	};
}

void training_discard(struct training *training)
{
	for_each_study(study)
		kept_build_clear(&training->builds[study]);
	g_free(training->name);
	g_free(training->uses);
	g_free(training->folder);
	g_free(training->key);
	*training = (struct training){};
}

/* Runs each input once, so that one which cannot work is found before the long part. */
static bool try_inputs(struct experiment *experiment, GError **error)
{
	const struct workload *workload = &experiment->options->workload;
	const struct variant plain = { "the plain build", experiment->plain, NULL };
	unsigned int n = experiment->nr_inputs;
	double runs = CONTROL_OVERHEAD * (n + 2) * NR_STUDIES * experiment->options->rounds;

	progress_step(-1, "Running each input once");
	for (unsigned int i = 0; i < n; i++) {
		struct input *input = &experiment->inputs[i];

		input->key = content_key(workload->inputs[i], error);
		if (!input->key ||
		    !baseline_take(&input->baseline, workload, workload->inputs[i], &plain, error))
			return false;
		if (experiment->options->launcher && !workload->outputs && *input->baseline.outputs)
			return set_error(
				error,
				"the run writes %s, and jobs share the folder; give each input its own file, and name it as in --output '{}.out'",
				*input->baseline.outputs);
		experiment->timing_seconds += runs * input->baseline.wall_seconds;
	}
	return true;
}

/* A file that --run names and does not write, such as a script, is part of the command. */
static bool prepare_runs(struct experiment *experiment, GError **error)
{
	struct workload workload = experiment->options->workload;
	g_auto(GStrv) words = g_strsplit_set(workload.run, " \t\n'\"<>;|&()=", -1);
	g_autofree gint64 *changed = g_new(gint64, g_strv_length(words));

	for (size_t i = 0; words[i]; i++)
		changed[i] = file_change_time(words[i]);
	if (!try_inputs(experiment, error))
		return false;
	/* Another limit outdates the times, but not the profiles. */
	workload.timeout = 0;
	experiment->run_key = workload_run_digest(&workload);
	for (size_t i = 0; words[i]; i++)
		if (changed[i] && changed[i] == file_change_time(words[i]) &&
		    !saved_build_find(experiment->plain, words[i]) &&
		    !key_add_content(&experiment->run_key, words[i], error))
			return false;
	return true;
}

static void define_trainings(struct experiment *experiment)
{
	unsigned int n = experiment->nr_inputs;
	g_autofree bool *uses = g_new(bool, n);

	for (unsigned int index = 0; index <= n; index++) {
		for (unsigned int i = 0; i < n; i++)
			uses[i] = index == i || index == n;
		training_define(&experiment->trainings[index], experiment, uses);
		for_each_study(study)
			experiment->logs[study][index].name = experiment->trainings[index].name;
	}
}

/* Replays are named after their logs, so those of an older program would pile up. */
static bool forget_old_replays(const struct experiment *experiment, GError **error)
{
	g_autofree char *folder = g_build_filename(experiment->out, "replays", NULL);

	return step_is_done(folder, experiment->key) ||
	       (step_begin(folder, error) && step_finish(folder, experiment->key, error));
}

static bool make_builds(struct experiment *experiment, GError **error)
{
	if (!build_statics(experiment, error) || !prepare_runs(experiment, error) ||
	    !forget_old_replays(experiment, error) || !build_instrumented(experiment, error))
		return false;
	define_trainings(experiment);
	for (unsigned int i = 0; i <= experiment->nr_inputs; i++)
		if (!take_profile(experiment, &experiment->trainings[i], error))
			return false;
	for (unsigned int i = 0; i <= experiment->nr_inputs; i++)
		if (!build_pgo(experiment, &experiment->trainings[i], error) ||
		    !build_replays(experiment, i, error))
			return false;
	return true;
}

void rows_free(struct row **rows, unsigned int count)
{
	for (unsigned int i = 0; rows && i < count; i++)
		row_free(rows[i]);
	g_free(rows);
}

static GArray *distinct_builds(const struct kept_build *plain,
			       const struct kept_build *const *builds, unsigned int nr_builds)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GArray *distinct = g_array_new(FALSE, FALSE, sizeof(*plain));

	for (unsigned int i = 0; i <= nr_builds; i++) {
		const struct kept_build *build = i ? builds[i - 1] : plain;

		if (g_hash_table_add(seen, build->digest))
			g_array_append_vals(distinct, build, 1);
	}
	return distinct;
}

static bool run_jobs(const struct experiment *experiment, const struct job *jobs, GError **error)
{
	g_autofree struct job *pending = g_new(struct job, experiment->nr_inputs);
	double left = experiment->builds_left * experiment->build_seconds;
	unsigned int first = experiment->nr_inputs;

	/* Backwards, to add up the time that is left at each. */
	for (unsigned int i = experiment->nr_inputs; i--;) {
		unsigned int nr_builds = job_pending(&jobs[i]);

		if (!nr_builds)
			continue;
		left += CONTROL_OVERHEAD * nr_builds * experiment->options->rounds *
			experiment->inputs[i].baseline.wall_seconds;
		pending[--first] = jobs[i];
		pending[first].seconds_left = left;
	}
	if (experiment->options->launcher && first < experiment->nr_inputs)
		return launch_jobs(pending + first, experiment->nr_inputs - first, error);
	for (unsigned int i = first; i < experiment->nr_inputs; i++)
		if (!job_run(&pending[i], error))
			return false;
	return true;
}

struct row **experiment_time(struct experiment *experiment, const char *folder,
			     const struct kept_build *const *builds, unsigned int nr_builds,
			     GError **error)
{
	const struct run_options *options = experiment->options;
	const struct kept_build *plain = &experiment->statics[STUDY_PGO];
	unsigned int n = experiment->nr_inputs;
	g_autoptr(GArray) distinct = distinct_builds(plain, builds, nr_builds);
	g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *method = g_strdup_printf("%d %d %a", options->rounds, options->in_turn,
						  options->workload.timeout);
	g_autofree char *times = g_build_filename(experiment->out, folder, NULL);
	g_autofree struct job *jobs = g_new(struct job, n);
	struct row **rows;

	for (unsigned int i = 0; i < n; i++) {
		const struct input *input = &experiment->inputs[i];
		g_autofree char *name = store_name(input->name, options->workload.inputs[i]);
		char *path = g_strdup_printf("%s/%s.json", times, name);
		char *key =
			make_key(experiment->key, experiment->run_key, input->key, method, NULL);

		g_ptr_array_add(strings, path);
		g_ptr_array_add(strings, key);
		jobs[i] = (struct job){
			options,       i, path, key, (const struct kept_build *)distinct->data,
			distinct->len, -1
		};
	}
	if (!folder_create(times, error) || !run_jobs(experiment, jobs, error))
		return NULL;
	rows = g_new0(struct row *, n);
	for (unsigned int i = 0; i < n; i++) {
		rows[i] = row_load(&jobs[i]);
		if (!rows[i]) {
			set_error(
				error,
				"no times reached %s; a launcher must wait for its jobs, and share --out with them",
				jobs[i].path);
			rows_free(rows, n);
			return NULL;
		}
	}
	return rows;
}

static bool time_all(struct experiment *experiment, GError **error)
{
	g_autoptr(GPtrArray) builds = g_ptr_array_new();

	/* Study by study, so that builds which are compared tend to share a batch. */
	for_each_study(study) {
		g_ptr_array_add(builds, &experiment->statics[study]);
		for (unsigned int i = 0; i <= experiment->nr_inputs; i++)
			g_ptr_array_add(builds, &experiment->trainings[i].builds[study]);
	}
	experiment->rows = experiment_time(experiment, "times",
					   (const struct kept_build *const *)builds->pdata,
					   builds->len, error);
	experiment->timing_seconds = 0;
	return experiment->rows;
}

bool experiment_run(struct experiment *experiment, const struct run_options *options,
		    GError **error)
{
	unsigned int n = options->workload.n_inputs;
	g_autofree char *epoch = NULL;
	gint64 started;

	*experiment = (struct experiment){
		.options = options,
		.out = g_canonicalize_filename(options->out, NULL),
		.nr_inputs = n,
		.inputs = g_new0(struct input, n),
		.trainings = g_new0(struct training, n + 1),
		.builds_left = OTHER_BUILDS + (n + 1) * BUILDS_PER_TRAINING,
	};
	for_each_study(study) {
		choices_init(&experiment->choices[study]);
		experiment->logs[study] = g_new0(struct decision_log, n + 2);
		static_log(experiment, study)->name = "static";
	}
	name_inputs(experiment);
	if (!store_open(experiment->out, &started, error))
		return false;
	/* Otherwise __TIME__ makes each build new, and a resumed experiment start afresh. */
	epoch = g_strdup_printf("%" G_GINT64_FORMAT, started);
	g_setenv("SOURCE_DATE_EPOCH", epoch, FALSE);
	experiment->project = project_open(&options->workload, error);
	if (!experiment->project)
		return false;
	experiment->plugin = project_compiler_file(experiment->project, "aestimo.so", error);
	return experiment->plugin && make_builds(experiment, error) && time_all(experiment, error);
}

void experiment_clear(struct experiment *experiment)
{
	unsigned int n = experiment->nr_inputs;

	rows_free(experiment->rows, n);
	for_each_study(study)
		kept_build_clear(&experiment->statics[study]);
	for_each_study(study) {
		for (unsigned int i = 0; i < n + 2; i++)
			log_clear(&experiment->logs[study][i]);
		g_free(experiment->logs[study]);
		choices_clear(&experiment->choices[study]);
	}
	for (unsigned int i = 0; i <= n; i++)
		training_discard(&experiment->trainings[i]);
	for (unsigned int i = 0; i < n; i++) {
		g_free(experiment->inputs[i].name);
		g_free(experiment->inputs[i].key);
		baseline_clear(&experiment->inputs[i].baseline);
	}
	g_clear_pointer(&experiment->plain, saved_build_free);
	g_clear_pointer(&experiment->instrumented, saved_build_free);
	g_clear_pointer(&experiment->project, project_close);
	g_free(experiment->trainings);
	g_free(experiment->inputs);
	g_free(experiment->run_key);
	g_free(experiment->key);
	g_free(experiment->plugin);
	g_free(experiment->out);
}
