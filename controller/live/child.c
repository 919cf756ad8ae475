// SPDX-License-Identifier: GPL-3.0-or-later
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <glib.h>

#include "child.h"

static int wait_and_forward(pid_t child, const sigset_t *awaited)
{
	siginfo_t info;
	int status;

	while (waitpid(child, &status, WNOHANG) != child) {
		if (sigwaitinfo(awaited, &info) < 0 || info.si_signo == SIGCHLD)
			continue;
		/*
		 * The terminal has already sent Ctrl-C to the whole group, but it tells
		 * only the session's leader of a hangup.
		 */
		if (info.si_code == SI_KERNEL ? info.si_signo == SIGHUP && getsid(0) == getpid() :
						info.si_pid != child)
			kill(child, info.si_signo);
	}
	return status;
}

int child_run(char **argv, char **environment, bool output_to_stderr, int *wait_status)
{
	static const int signals[] = {
		SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2
	};
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t awaited, original;
	pid_t child;
	int failure;

	sigemptyset(&awaited);
	for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
		sigaddset(&awaited, signals[i]);
	/* Were it inherited as ignored, the kernel would discard the exit status. */
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &awaited, &original);

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &original);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);
	if (output_to_stderr)
		posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
	failure = posix_spawnp(&child, argv[0], &actions, &attributes, argv, environment);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);

	/* The signals stay blocked: a Ctrl-C that ended the program must not cost its report. */
	if (!failure)
		*wait_status = wait_and_forward(child, &awaited);
	return failure;
}

int child_mimic(int wait_status)
{
	int number = WTERMSIG(wait_status);
	sigset_t fatal;

	if (WIFEXITED(wait_status))
		return WEXITSTATUS(wait_status);

	fflush(NULL);
	/* A core of sboctl would overwrite the program's. */
	prctl(PR_SET_DUMPABLE, 0);
	signal(number, SIG_DFL);
	sigemptyset(&fatal);
	sigaddset(&fatal, number);
	sigprocmask(SIG_UNBLOCK, &fatal, NULL);
	raise(number);
	return 128 + number;
}
