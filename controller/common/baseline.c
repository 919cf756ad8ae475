// SPDX-License-Identifier: GPL-3.0-or-later
/* The first run of an input: it shows what the result is, and how the input may be timed. */
#include <errno.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "cli.h"
#include "cpu.h"
#include "files.h"
#include "launch.h"
#include "snapshot.h"

/* CPU time over wall time, past which several CPUs must have been at work. */
#define PARALLEL_LOAD 1.2
#define FEWEST_SAMPLES 3
#define BLOCK_BYTES 512
/* What a file system may write for its own bookkeeping. */
#define BOOKKEEPING_BYTES (256 * 1024)
/* The shell's statuses for a command that it could not run start here. */
#define SHELL_CANNOT_RUN 126

/* Sees which copy of each saved file a run opens: the staged one, or that in the tree. */
struct watch {
	int fd;
	GHashTable *origins; /* watch descriptor to path; NULL for a staged copy */
};

static bool watch_file(struct watch *watch, const char *path, char *origin, GError **error)
{
	int descriptor = inotify_add_watch(watch->fd, path, IN_OPEN | IN_ONESHOT);

	if (descriptor >= 0)
		g_hash_table_insert(watch->origins, GINT_TO_POINTER(descriptor), origin);
	return descriptor >= 0 || errno == ENOENT || file_error(error, "watch", path);
}

static bool watch_build(struct watch *watch, const struct baseline *baseline, GError **error)
{
	const struct saved_build *build = baseline->variant.build;
	g_autofree char *input = realpath(baseline->input, NULL);

	if (watch->fd < 0)
		return file_error(error, "watch", "the build with inotify");
	for (unsigned int i = 0; build && i < build->files->len; i++) {
		const struct saved_file *file = build->files->pdata[i];

		if (!watch_file(watch, file->staged, NULL, error))
			return false;
		if (g_strcmp0(input, file->origin) &&
		    !watch_file(watch, file->origin, file->origin, error))
			return false;
	}
	return true;
}

/* What one run did, besides its result. */
struct observation {
	bool used_build;
	const char *bypass; /* a file of the tree's build that was opened */
	bool printed;
	GPtrArray *written;
};

static void read_watch(const struct watch *watch, struct observation *seen)
{
	struct inotify_event event;

	/* Events about a watched file itself carry no name. */
	while (read(watch->fd, &event, sizeof(event)) > 0) {
		const char *origin = g_hash_table_lookup(watch->origins, GINT_TO_POINTER(event.wd));

		if (event.mask & IN_OPEN) {
			seen->used_build |= !origin;
			seen->bypass = seen->bypass ?: origin;
		}
	}
}

static void note_resources(struct baseline *baseline, const struct process *process,
			   struct observation *seen)
{
	const struct rusage *usage = &process->report.usage;
	off_t printed = lseek(process->stdout_fd, 0, SEEK_END);
	off_t captured = printed + lseek(process->stderr_fd, 0, SEEK_END);
	/* On a busy machine, threads that want several CPUs may not get them. */
	bool wants_cpus = process->samples >= FEWEST_SAMPLES &&
			  2 * process->parallel_samples > process->samples;

	seen->printed = printed > 0;
	baseline->cpu_seconds = process_cpu_seconds(process);
	baseline->wall_seconds = process->report.wall_seconds;
	baseline->peak_bytes = 1024.0 * (double)usage->ru_maxrss;
	baseline->parallel =
		cpu_count_allowed() > 1 &&
		(wants_cpus || baseline->cpu_seconds > PARALLEL_LOAD * baseline->wall_seconds);
	baseline->writes_files |= seen->written->len || *baseline->outputs ||
				  usage->ru_oublock * BLOCK_BYTES > captured + BOOKKEEPING_BYTES;
}

static bool explain_failure(const struct baseline *baseline, const struct process *process,
			    const struct run_result *result, GError **error)
{
	int status = process_exit_status(process);

	if (*baseline->digest && result->outcome == RUN_DIFFERS)
		return set_error(
			error,
			"the program does not repeat its own result: on a second try, %s\n"
			"Drop what varies, such as times, with --filter \"grep -v seconds\"; name the files that matter\n"
			"with --output FILE, or none with --output -; or compare nothing, with --ignore-output.",
			result->problem);
	if (*baseline->digest)
		return set_error(
			error,
			"the program worked once, but on a second try %s\n"
			"Make --run repeatable: keep its input, and remove or overwrite its last result.",
			result->problem);
	if (result->outcome == RUN_TIMED_OUT)
		return set_error(error, "%s\nRaise --timeout, or use a shorter input.",
				 result->problem);
	if (result->outcome == RUN_DIFFERS)
		return set_error(error, "%s\nCorrect --output.", result->problem);
	if (status > 0 && (status < SHELL_CANNOT_RUN || status > SHELL_CANNOT_RUN + 1))
		return set_error(error, "%s\nIf that status is by design, add --allow-exit %d.",
				 result->problem, status);
	return set_error(error, "%s", result->problem);
}

/* Runs the baseline's variant, which must succeed. The caller frees the process. */
static struct process *run_once(const struct baseline *baseline, struct run_result *result,
				GError **error)
{
	struct launch launch = { .watch_threads = true };
	auto_process struct process *process =
		launch_start(baseline, &baseline->variant, &launch, error);

	if (!process || process_wait_any(&process, 1, error) < 0 ||
	    !launch_judge(baseline, &baseline->variant, process, result, error))
		return NULL;
	if (result->outcome == RUN_OK)
		return g_steal_pointer(&process);
	explain_failure(baseline, process, result, error);
	run_result_clear(result);
	return NULL;
}

bool baseline_repeat(const struct baseline *baseline, GError **error)
{
	struct run_result result;
	auto_process struct process *process = run_once(baseline, &result, error);

	return process;
}

static struct process *observe(struct baseline *baseline, struct observation *seen, GError **error)
{
	auto_fd int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	g_autoptr(GHashTable) origins = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) snapshot = snapshot_take();
	struct watch watch = { fd, origins };
	struct run_result result;
	struct process *process;

	if (!watch_build(&watch, baseline, error))
		return NULL;
	process = run_once(baseline, &result, error);
	if (!process)
		return NULL;
	read_watch(&watch, seen);
	seen->written = snapshot_changes(snapshot);
	note_resources(baseline, process, seen);
	return process;
}

/* The files that both runs wrote. Others are temporary, or not the program's doing. */
static char **written_by_both(const GPtrArray *first, const GPtrArray *second)
{
	g_autoptr(GHashTable) in_first = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GStrvBuilder) both = g_strv_builder_new();

	for (unsigned int i = 0; i < first->len; i++)
		g_hash_table_add(in_first, first->pdata[i]);
	for (unsigned int i = 0; i < second->len; i++) {
		if (g_hash_table_contains(in_first, second->pdata[i]))
			g_strv_builder_add(both, second->pdata[i]);
	}
	return g_strv_builder_end(both);
}

static bool check_observation(const struct baseline *baseline, const struct observation *seen,
			      const char *command, GError **error)
{
	if (seen->bypass)
		return set_error(
			error,
			"the run opened %s in a way that sboctl cannot point at another build:\n  $ %s\n"
			"Make --run start the program where the build left it, without copying it, and keep\n"
			"LD_PRELOAD and LD_AUDIT in its environment.",
			seen->bypass, command);
	if (baseline->variant.build && !seen->used_build)
		return set_error(error,
				 "the run used nothing that --build linked:\n  $ %s\n"
				 "Make --run name the program in the build's folder, as in ./prog.",
				 command);
	if (!seen->printed && !*baseline->outputs && !baseline->workload->ignore_output)
		return set_error(
			error,
			"the run printed nothing, so there is no result to compare:\n  $ %s\n"
			"Name the file that holds the result with --output FILE, add 2>&1 if it is on standard error,\n"
			"or add --stdin if the program reads standard input. --ignore-output does without the check.",
			command);
	return true;
}

static bool take(struct baseline *baseline, struct observation *first, struct observation *second,
		 GError **error)
{
	const struct workload *workload = baseline->workload;

	auto_process struct process *process = observe(baseline, first, error);
	struct run_result result;
	bool finds_outputs;

	if (!process)
		return false;
	finds_outputs = first->written->len && !workload->outputs && !workload->ignore_output;
	/* What only one of two runs shows was another program's doing, such as an editor's. */
	if (finds_outputs || first->bypass) {
		process_free(process);
		process = observe(baseline, second, error);
		if (!process) {
			g_prefix_error(error, "the program worked once, but on a second try ");
			return false;
		}
		first->bypass = second->bypass;
	}
	if (finds_outputs) {
		g_strfreev(baseline->outputs);
		baseline->outputs = written_by_both(first->written, second->written);
	}
	if (!check_observation(baseline, first, process->command, error) ||
	    !launch_judge(baseline, &baseline->variant, process, &result, error))
		return false;
	g_strlcpy(baseline->digest, result.digest, sizeof(baseline->digest));
	run_result_clear(&result);
	return true;
}

bool baseline_take(struct baseline *baseline, const struct workload *workload, const char *input,
		   const struct variant *variant, GError **error)
{
	struct observation first = {}, second = {};
	bool taken;

	*baseline = (struct baseline){
		.workload = workload,
		.input = input,
		.variant = *variant,
		.outputs = workload_outputs(workload, input),
	};
	taken = take(baseline, &first, &second, error);
	g_clear_pointer(&first.written, g_ptr_array_unref);
	g_clear_pointer(&second.written, g_ptr_array_unref);
	if (!taken)
		baseline_clear(baseline);
	return taken;
}

void baseline_clear(struct baseline *baseline)
{
	g_clear_pointer(&baseline->outputs, g_strfreev);
}
