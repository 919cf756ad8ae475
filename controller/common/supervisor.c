// SPDX-License-Identifier: GPL-3.0-or-later
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "supervisor.h"

/* After SIGTERM, make needs a moment to delete half-written targets. */
#define GRACE_SECONDS 2.0
#define KILL_INTERVAL_SECONDS 0.01
#define LONGEST_WAIT_SECONDS 3600.0

struct supervisor {
	pid_t shell; /* also the command's process group */
	bool shell_ended;
	struct supervisor_report report;
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Returns SIGCHLD or SIGTERM, or -1 if neither came in time. */
static int await_signal(double deadline)
{
	double seconds = fmin(fmax(deadline - now(), 0), LONGEST_WAIT_SECONDS);
	struct timespec timeout = { (time_t)seconds, (long)(fmod(seconds, 1) * 1e9) };
	sigset_t wanted;

	sigemptyset(&wanted);
	sigaddset(&wanted, SIGCHLD);
	sigaddset(&wanted, SIGTERM);
	return sigtimedwait(&wanted, NULL, &timeout);
}

/* Returns whether any descendant is left. */
static bool reap(struct supervisor *supervisor)
{
	int status;
	pid_t pid;

	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		if (pid == supervisor->shell) {
			supervisor->shell_ended = true;
			supervisor->report.wait_status = status;
		}
	}
	return !pid;
}

/* Reaches those that left the process group too: each becomes our child once its parent dies. */
static void signal_descendants(const struct supervisor *supervisor, int number)
{
	int fd = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
	char list[BUFSIZ] = "";
	char *next = list;
	pid_t child;

	if (!supervisor->shell_ended)
		kill(-supervisor->shell, number);
	if (fd < 0)
		return;
	if (read(fd, list, sizeof(list) - 1) > 0) {
		/* A number without a space after it was cut short. */
		while ((child = (pid_t)strtol(next, &next, 10)) > 0 && *next == ' ')
			kill(child, number);
	}
	close(fd);
}

static void end_descendants(struct supervisor *supervisor)
{
	double deadline = now() + GRACE_SECONDS;

	signal_descendants(supervisor, SIGTERM);
	while (reap(supervisor) && now() < deadline)
		await_signal(deadline);
	while (reap(supervisor)) {
		signal_descendants(supervisor, SIGKILL);
		await_signal(now() + KILL_INTERVAL_SECONDS);
	}
}

/* A command that asks the terminal for a password then fails, where it would stop for ever. */
static void leave_terminal(void)
{
	int fd = open("/dev/tty", O_RDONLY | O_CLOEXEC);

	setpgid(0, 0);
	if (fd >= 0) {
		ioctl(fd, TIOCNOTTY);
		close(fd);
	}
}

static int spawn_shell(const struct supervisor_task *task, pid_t *pid)
{
	char *argv[] = { "sh", "-c", "--", (char *)task->command, NULL };
	posix_spawnattr_t attributes;
	sigset_t signals;
	cpu_set_t cpus;

	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		dup2(task->stdio[fd], fd);
	if (task->cpu != ANY_CPU) {
		CPU_ZERO(&cpus);
		CPU_SET(task->cpu, &cpus);
		sched_setaffinity(0, sizeof(cpus), &cpus);
	}
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
						      POSIX_SPAWN_SETSIGDEF);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);
	sigfillset(&signals);
	posix_spawnattr_setsigdefault(&attributes, &signals);
	return posix_spawn(pid, "/bin/sh", NULL, &attributes, argv, task->env);
}

static void await_command(struct supervisor *supervisor, const struct supervisor_task *task)
{
	double deadline = task->timeout ? now() + task->timeout : INFINITY;

	while (reap(supervisor) && !(task->leave_daemons && supervisor->shell_ended)) {
		supervisor->report.timed_out = now() >= deadline;
		if (supervisor->report.timed_out || await_signal(deadline) == SIGTERM) {
			end_descendants(supervisor);
			return;
		}
	}
}

_Noreturn void supervise(const struct supervisor_task *task, pid_t parent, int report_fd)
{
	struct supervisor supervisor = {};
	struct supervisor_report *report = &supervisor.report;
	double start;

	signal(SIGCHLD, SIG_DFL);
	leave_terminal();
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (getppid() != parent)
		_exit(EXIT_FAILURE);

	start = now();
	report->spawn_errno = spawn_shell(task, &supervisor.shell);
	if (!report->spawn_errno)
		await_command(&supervisor, task);
	report->wall_seconds = now() - start;
	getrusage(RUSAGE_CHILDREN, &report->usage);
	_exit(write(report_fd, report, sizeof(*report)) < 0);
}
