// SPDX-License-Identifier: GPL-3.0-or-later

#include <unistd.h>

#include "common/cli.h"
#include "common/files.h"
#include "common/interrupt.h"
#include "common/process.h"
#include "common/progress.h"
#include "launcher.h"
#include "metrics-report.h"
#include "subcommands.h"

/*
 * A job file is GVariant text, which holds names in any encoding: the format, the project's
 * folder, the command line, the input's index, the row's path and key, and each build's folder
 * and digest.
 */
#define JOB_TYPE "(iayaayuaysa(ays))"

static const struct cli_help help = {
	.arguments = "FILE",
	.summary =
		"Time the builds of an experiment on one input. `aestimo run --launcher` writes\n"
		"the job's file under --out, and has its launcher run this command.",
	.examples = "  sboctl aestimo job /shared/study/times/music-5d41402abc.json.job\n",
};

/* Returns the shell line that runs the job. */
static char *write_job(const struct job *job, GError **error)
{
	g_autofree char *path = g_strconcat(job->path, ".job", NULL);
	g_autofree char *sboctl = g_file_read_link("/proc/self/exe", error);
	g_autofree char *project = g_get_current_dir();
	g_autofree char *text = NULL, *quoted_sboctl = NULL, *quoted_path = NULL;
	g_autoptr(GVariant) value = NULL;
	GVariantBuilder builds;

	if (!sboctl)
		return NULL;
	g_variant_builder_init(&builds, G_VARIANT_TYPE("a(ays)"));
	for (unsigned int i = 0; i < job->nr_builds; i++)
		g_variant_builder_add(&builds, "(^ays)", job->builds[i].folder,
				      job->builds[i].digest);
	value = g_variant_ref_sink(g_variant_new("(i^ay^aayu^aysa(ays))", AESTIMO_FORMAT, project,
						 job->options->argv, job->input, job->path,
						 job->key, &builds));
	text = g_variant_print(value, FALSE);
	if (!file_replace(path, text, -1, error))
		return NULL;
	quoted_sboctl = g_shell_quote(sboctl);
	quoted_path = g_shell_quote(path);
	return g_strdup_printf("%s aestimo job %s", quoted_sboctl, quoted_path);
}

static bool run_stored_job(GVariant *value, const char *path, GError **error)
{
	g_autoptr(GArray) builds = g_array_new(FALSE, FALSE, sizeof(struct kept_build));
	g_autoptr(GVariantIter) list = NULL;
	g_auto(GStrv) argv = NULL;
	struct run_options options;
	struct job job = { .options = &options, .seconds_left = -1 };
	struct kept_build build;
	const char *project;
	int format;
	bool ok;

	g_variant_get(value, "(i^&ay^aayu^&ay&sa(ays))", &format, &project, &argv, &job.input,
		      &job.path, &job.key, &list);
	while (g_variant_iter_next(list, "(^&ay&s)", &build.folder, &build.digest))
		g_array_append_val(builds, build);
	job.builds = (const struct kept_build *)builds->data;
	job.nr_builds = builds->len;
	if (format != AESTIMO_FORMAT)
		return set_error(error, "%s is not in format %d; install one SBO on every node",
				 path, AESTIMO_FORMAT);
	if (chdir(project))
		return file_error(error, "enter the shared project folder", project);
	ok = run_options_parse(&options, argv, error);
	if (ok && (job.input >= options.workload.n_inputs || !job.nr_builds))
		ok = set_error(error, "%s is damaged; run the experiment again", path);
	ok = ok && job_run(&job, error);
	run_options_clear(&options);
	return ok;
}

int aestimo_job(int argc G_GNUC_UNUSED, char **argv)
{
	g_auto(GStrv) paths = cli_parse(&help, (const GOptionEntry[]){ {} }, argv);
	g_autoptr(GVariant) value = NULL;
	g_autoptr(GError) error = NULL;
	g_autofree char *text = NULL;
	bool ok;

	if (g_strv_length(paths) != 1)
		return cli_usage_error("name one job file");
	if (!g_file_get_contents(paths[0], &text, NULL, &error))
		return cli_fail("%s; --out must be a folder that every node shares",
				error->message);
	value = g_variant_parse(G_VARIANT_TYPE(JOB_TYPE), text, NULL, NULL, NULL);
	if (!value)
		return cli_fail("%s is not a job file of this sboctl", paths[0]);
	interrupt_catch();
	ok = run_stored_job(value, paths[0], &error);
	progress_end();
	return ok ? EXIT_SUCCESS : cli_fail("%s", error->message);
}

/* GNU parallel schedules only the jobs that one copy of it is given. */
static bool takes_job_list(const char *launcher)
{
	g_auto(GStrv) words = NULL;

	g_shell_parse_argv(launcher, NULL, &words, NULL);
	for (char **word = words; *word; word++)
		if (g_str_equal(*word, "parallel") || g_str_has_suffix(*word, "/parallel"))
			return true;
	return false;
}

/* Returns the shell lines that start the launcher. */
static GPtrArray *launcher_lines(const struct job *jobs, unsigned int nr_jobs, GError **error)
{
	const char *launcher = jobs->options->launcher;
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) list = takes_job_list(launcher) ? g_string_new(NULL) : NULL;

	for (unsigned int i = 0; i < nr_jobs; i++) {
		g_autofree char *line = write_job(&jobs[i], error);

		if (!line)
			return NULL;
		if (list)
			g_string_append_printf(list, "%s\n", line);
		else
			g_ptr_array_add(lines, g_strdup_printf("%s %s", launcher, line));
	}
	if (list) {
		g_autofree char *folder = g_path_get_dirname(jobs->path);
		g_autofree char *path = g_build_filename(folder, "jobs", NULL);
		g_autofree char *quoted = g_shell_quote(path);

		if (!file_replace(path, list->str, -1, error))
			return NULL;
		g_ptr_array_add(lines, g_strdup_printf("%s <%s", launcher, quoted));
	}
	return g_steal_pointer(&lines);
}

/* One that fails stops no other, so that their times are kept. */
static bool run_lines(const GPtrArray *lines, const struct job *jobs, unsigned int nr_jobs,
		      GError **error)
{
	g_autofree struct process **running = g_new0(struct process *, lines->len);
	const struct process_options options = { .merge_output = true, .leave_daemons = true };
	g_autofree char *problem = NULL;
	unsigned int started = 0, ended = 0;
	gint64 start = g_get_monotonic_time();
	bool ok = true;

	while (ok && ended < lines->len) {
		double spent = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
		int index;

		if (started < lines->len && started - ended < (unsigned int)jobs->options->jobs) {
			running[started] = process_start(lines->pdata[started], &options, error);
			ok = running[started++];
			continue;
		}
		progress_step(ended ? spent / ended * (lines->len - ended) : jobs->seconds_left,
			      "Waiting for %u timing jobs", nr_jobs - ended);
		index = process_wait_any(running, started, error);
		ok = index >= 0;
		if (!ok)
			break;
		if (process_exit_status(running[index]) && !problem)
			problem = process_describe(running[index], "the launcher");
		process_free(g_steal_pointer(&running[index]));
		ended++;
	}
	for (unsigned int i = 0; i < started; i++)
		if (running[i])
			process_free(running[i]);
	return ok && (!problem || set_error(error, "%s", problem));
}

bool launch_jobs(const struct job *jobs, unsigned int nr_jobs, GError **error)
{
	g_autoptr(GPtrArray) lines = launcher_lines(jobs, nr_jobs, error);

	return lines && run_lines(lines, jobs, nr_jobs, error);
}
