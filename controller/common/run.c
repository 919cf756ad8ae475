// SPDX-License-Identifier: GPL-3.0-or-later
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "cli.h"
#include "files.h"
#include "launch.h"

/* Without --timeout, a run may take this long: an instrumented one on a busy machine is slow. */
#define LIMIT_FACTOR 20
#define LIMIT_MARGIN_SECONDS 10

void run_result_clear(struct run_result *result)
{
	g_clear_pointer(&result->problem, g_free);
}

static char **environ_extend(char **env, const char *const *assignments)
{
	for (; assignments && *assignments; assignments++) {
		g_auto(GStrv) parts = g_strsplit(*assignments, "=", 2);

		env = g_environ_setenv(env, parts[0], parts[1] ?: "", TRUE);
	}
	return env;
}

static char **run_environ(const struct variant *variant, const struct launch *launch)
{
	g_auto(GStrv) names = g_listenv();
	char **env = g_get_environ();

	for (char **name = names; *name; name++) {
		if (g_str_has_prefix(*name, "SBO_"))
			env = g_environ_unsetenv(env, *name);
	}
	env = environ_extend(env, variant->env);
	env = environ_extend(env, (const char *const *)launch->env);
	return variant->build ? saved_build_environ(variant->build, env) : env;
}

static double time_limit(const struct baseline *baseline)
{
	if (baseline->workload->timeout || !baseline->wall_seconds)
		return baseline->workload->timeout;
	return ceil(LIMIT_FACTOR * baseline->wall_seconds + LIMIT_MARGIN_SECONDS);
}

struct process *launch_start(const struct baseline *baseline, const struct variant *variant,
			     const struct launch *launch, GError **error)
{
	g_autofree char *command = workload_command(baseline->workload, baseline->input);
	g_auto(GStrv) env = run_environ(variant, launch);
	struct process_options options = {
		.env = env,
		.pinned = launch->sharers,
		.cpu = launch->cpu,
		.timeout = time_limit(baseline) * MAX(launch->sharers, 1),
		.watch_threads = launch->watch_threads,
		.outputs = baseline->outputs,
	};

	return process_start(command, &options, error);
}

static bool digest_stream(const struct workload *workload, int fd, const char *name,
			  GChecksum *digest, GError **error)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	struct process_options options = { .input_fd = fd };
	auto_process struct process *filter = NULL;

	if (workload->filter) {
		lseek(fd, 0, SEEK_SET);
		filter = process_run(workload->filter, &options, error);
		if (!filter)
			return false;
		/* grep exits with 1 when it lets nothing through, but has no complaint then. */
		if (process_exit_status(filter) &&
		    (process_exit_status(filter) != 1 || lseek(filter->stderr_fd, 0, SEEK_END))) {
			g_autofree char *failure = process_describe(filter, "--filter");

			return set_error(error, "%s", failure);
		}
		fd = filter->stdout_fd;
	}
	if (!fd_checksum(fd, name, checksum, error))
		return false;
	g_checksum_update(digest, (const guchar *)g_checksum_get_string(checksum), -1);
	return true;
}

static bool digest_outputs(const struct baseline *baseline, const struct process *process,
			   GChecksum *digest, GError **error)
{
	const struct workload *workload = baseline->workload;

	if (!digest_stream(workload, process->stdout_fd, "the program's output", digest, error))
		return false;
	for (unsigned int i = 0; baseline->outputs && baseline->outputs[i]; i++) {
		const char *path = baseline->outputs[i];

		auto_fd int fd = open(path, O_RDONLY | O_CLOEXEC);

		if (fd < 0)
			return file_error(error, "read", path);
		if (!digest_stream(workload, fd, path, digest, error))
			return false;
	}
	return true;
}

static bool compute_digest(const struct baseline *baseline, const struct process *process,
			   struct run_result *result, GError **error)
{
	g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
	guchar status = process_exit_status(process);

	g_checksum_update(digest, &status, sizeof(status));
	if (!baseline->workload->ignore_output && !digest_outputs(baseline, process, digest, error))
		return false;
	g_strlcpy(result->digest, g_checksum_get_string(digest), sizeof(result->digest));
	return true;
}

bool launch_judge(const struct baseline *baseline, const struct variant *variant,
		  const struct process *process, struct run_result *result, GError **error)
{
	g_autofree char *what = g_strdup_printf("the run (%s)", variant->name);
	int status = process_exit_status(process);
	const char *unwritten = process_unwritten_output(process);

	*result = (struct run_result){ .cpu_seconds = NAN, .wall_seconds = NAN };
	if (status < 0 || !workload_allows_exit(baseline->workload, status)) {
		result->outcome = process->report.timed_out ? RUN_TIMED_OUT : RUN_FAILED;
		result->problem = process_describe(process, what);
		return true;
	}
	if (unwritten) {
		result->outcome = RUN_DIFFERS;
		result->problem = g_strdup_printf("%s did not write %s:\n  $ %s", what, unwritten,
						  process->command);
		return true;
	}
	if (!compute_digest(baseline, process, result, error))
		return false;
	if (*baseline->digest && strcmp(baseline->digest, result->digest) != 0) {
		result->outcome = RUN_DIFFERS;
		result->problem = g_strdup_printf("%s gave different output:\n  $ %s", what,
						  process->command);
		return true;
	}
	result->cpu_seconds = process_cpu_seconds(process);
	result->wall_seconds = process->report.wall_seconds;
	return true;
}

bool launch_alone(const struct baseline *baseline, const struct variant *variant, char **env,
		  struct run_result *result, GError **error)
{
	struct launch launch = { .env = env };
	auto_process struct process *process = launch_start(baseline, variant, &launch, error);

	*result = (struct run_result){};
	return process && process_wait_any(&process, 1, error) >= 0 &&
	       launch_judge(baseline, variant, process, result, error);
}

bool launch_confirmed(const struct baseline *baseline, const struct variant *variant, char **env,
		      struct run_result *result, GError **error)
{
	if (!launch_alone(baseline, variant, env, result, error))
		return false;
	if (result->outcome == RUN_OK || result->outcome == RUN_TIMED_OUT ||
	    baseline_repeat(baseline, error))
		return true;
	run_result_clear(result);
	return false;
}

bool run_variant(const struct baseline *baseline, const struct variant *variant,
		 struct run_result *result, GError **error)
{
	return launch_confirmed(baseline, variant, NULL, result, error);
}
