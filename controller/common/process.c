// SPDX-License-Identifier: GPL-3.0-or-later
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"
#include "cpu.h"
#include "files.h"
#include "interrupt.h"
#include "process.h"
#include "progress.h"
#include "snapshot.h"

#define TICK_MS 250
#define WATCH_MS 20
#define TAIL_LINES 15
#define TAIL_BYTES 4096
/* A shell exits with this plus the number of the signal that killed its command. */
#define SHELL_SIGNAL_BASE 128

static int open_nameless_file(GError **error)
{
	g_autofree char *path = g_build_filename(g_get_tmp_dir(), "sbo-XXXXXX", NULL);
	int fd = g_mkstemp_full(path, O_RDWR | O_APPEND | O_CLOEXEC, 0600);

	if (fd < 0)
		file_error(error, "create a file in $TMPDIR,", g_get_tmp_dir());
	else
		unlink(path);
	return fd;
}

static bool fork_supervisor(struct process *process, GError **error)
{
	const struct process_options *options = &process->options;

	auto_fd int null_fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	struct supervisor_task task = {
		.command = process->command,
		.env = options->env ?: environ,
		.stdio = { options->input_fd ?: null_fd,
			   options->merge_output ? process->stderr_fd : process->stdout_fd,
			   process->stderr_fd },
		.cpu = options->pinned ? options->cpu : ANY_CPU,
		.timeout = options->timeout,
		.leave_daemons = options->leave_daemons,
	};
	pid_t parent = getpid(), child;
	sigset_t all, old;
	int ends[2];

	if (null_fd < 0 || pipe2(ends, O_CLOEXEC))
		return file_error(error, "start", process->command);
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &old);
	child = fork();
	if (!child)
		supervise(&task, parent, ends[1]);
	sigprocmask(SIG_SETMASK, &old, NULL);
	close(ends[1]);
	process->report_fd = ends[0];
	if (child < 0)
		return file_error(error, "start", process->command);
	process->supervisor = child;
	return true;
}

static void note_output_times(struct process *process)
{
	char **outputs = process->options.outputs;

	if (!outputs || !*outputs)
		return;
	process->output_times = g_new(gint64, g_strv_length(outputs));
	for (unsigned int i = 0; outputs[i]; i++)
		process->output_times[i] = file_change_time(outputs[i]);
	await_file_clock();
}

const char *process_unwritten_output(const struct process *process)
{
	char **outputs = process->options.outputs;

	for (unsigned int i = 0; process->output_times && outputs[i]; i++) {
		gint64 time = file_change_time(outputs[i]);

		if (!time || time == process->output_times[i])
			return outputs[i];
	}
	return NULL;
}

struct process *process_start(const char *command, const struct process_options *options,
			      GError **error)
{
	auto_process struct process *process = g_new(struct process, 1);

	*process = (struct process){
		.command = g_strdup(command),
		.options = *options,
		.started_us = g_get_monotonic_time(),
		.report_fd = -1,
		.stdout_fd = -1,
		.stderr_fd = -1,
	};
	if (!interrupt_check(error))
		return NULL;
	note_output_times(process);
	process->stdout_fd = open_nameless_file(error);
	if (process->stdout_fd < 0)
		return NULL;
	process->stderr_fd = open_nameless_file(error);
	if (process->stderr_fd < 0 || !fork_supervisor(process, error))
		return NULL;
	return g_steal_pointer(&process);
}

/* Few programs notice a failed write, and output that was cut short must not pass for a result. */
static bool check_room(const struct process *process, GError **error)
{
	struct statvfs disk;

	if (fstatvfs(process->stdout_fd, &disk) || !disk.f_blocks ||
	    (geteuid() ? disk.f_bavail : disk.f_bfree))
		return true;
	return set_error(error, "%s is full, so output was lost; make room, or set TMPDIR:\n  $ %s",
			 g_get_tmp_dir(), process->command);
}

static bool collect(struct process *process, GError **error)
{
	ssize_t length = read(process->report_fd, &process->report, sizeof(process->report));

	waitpid(process->supervisor, NULL, 0);
	process->supervisor = 0;
	if (!interrupt_check(error))
		return false;
	if (length != sizeof(process->report))
		return set_error(error, "something killed the process that watched: %s",
				 process->command);
	errno = process->report.spawn_errno;
	return errno ? file_error(error, "start", process->command) : check_room(process, error);
}

static void sample_threads(struct process *process)
{
	unsigned int runnable = cpu_runnable_descendants(process->supervisor);

	process->samples += runnable > 0;
	process->parallel_samples += runnable > 1;
}

int process_wait_any(struct process **processes, unsigned int n, GError **error)
{
	g_autofree struct pollfd *fds = g_new0(struct pollfd, n);
	struct process *watched = NULL;

	for (unsigned int i = 0; i < n; i++) {
		fds[i].fd = processes[i] ? processes[i]->report_fd : -1;
		fds[i].events = POLLIN;
		if (processes[i] && processes[i]->options.watch_threads)
			watched = processes[i];
	}
	while (interrupt_check(error)) {
		int oldest = -1;

		poll(fds, n, watched ? WATCH_MS : TICK_MS);
		/* Otherwise, runs that end faster than they are judged would starve the rest. */
		for (unsigned int i = 0; i < n; i++) {
			if (processes[i] && fds[i].revents &&
			    (oldest < 0 ||
			     processes[i]->started_us < processes[oldest]->started_us))
				oldest = i;
		}
		if (oldest >= 0)
			return collect(processes[oldest], error) ? oldest : -1;
		if (watched)
			sample_threads(watched);
		progress_tick();
	}
	return -1;
}

struct process *process_run(const char *command, const struct process_options *options,
			    GError **error)
{
	struct process *process = process_start(command, options, error);

	if (process && process_wait_any(&process, 1, error) < 0)
		g_clear_pointer(&process, process_free);
	return process;
}

void process_free(struct process *process)
{
	if (!process)
		return;
	if (process->supervisor) {
		kill(process->supervisor, SIGTERM);
		waitpid(process->supervisor, NULL, 0);
	}
	close_fd(&process->report_fd);
	close_fd(&process->stdout_fd);
	close_fd(&process->stderr_fd);
	g_free(process->command);
	g_free(process->output_times);
	g_free(process);
}

void process_cleanup(struct process **process)
{
	process_free(*process);
}

/* 0 if there was none. Other statuses above 128, such as 255, are a program's own. */
static int fatal_signal(const struct process *process)
{
	int status = process->report.wait_status;
	int number = WEXITSTATUS(status) - SHELL_SIGNAL_BASE;

	if (WIFSIGNALED(status))
		return WTERMSIG(status);
	return number > 0 && number <= SIGSYS ? number : 0;
}

int process_exit_status(const struct process *process)
{
	if (process->report.timed_out || fatal_signal(process))
		return -1;
	return WEXITSTATUS(process->report.wait_status);
}

double process_cpu_seconds(const struct process *process)
{
	const struct rusage *usage = &process->report.usage;

	return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
	       (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / G_USEC_PER_SEC;
}

/* Returns false if there are no lines, or they are not text. */
static bool append_last_lines(GString *message, int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);
	char tail[TAIL_BYTES + 1] = "";
	ssize_t length = pread(fd, tail, TAIL_BYTES, MAX(size - TAIL_BYTES, 0));
	g_auto(GStrv) lines = NULL;
	unsigned int n;

	if (length <= 0 || memchr(tail, '\0', length))
		return false;
	lines = g_strsplit(g_strchomp(tail), "\n", -1);
	n = g_strv_length(lines);
	for (unsigned int i = n - MIN(n, TAIL_LINES); i < n; i++)
		g_string_append_printf(message, "\n  | %s", g_strchomp(lines[i]));
	return n;
}

char *process_describe(const struct process *process, const char *what)
{
	GString *message = g_string_new(what);

	if (process->report.timed_out)
		g_string_append_printf(message, " was stopped after %g s",
				       process->options.timeout);
	else if (fatal_signal(process))
		g_string_append_printf(message, " was killed by signal %d (%s)",
				       fatal_signal(process), g_strsignal(fatal_signal(process)));
	else
		g_string_append_printf(message, " exited with status %d",
				       process_exit_status(process));
	g_string_append_printf(message, ":\n  $ %s", process->command);
	if (!append_last_lines(message, process->stderr_fd))
		append_last_lines(message, process->stdout_fd);
	return g_string_free(message, FALSE);
}
