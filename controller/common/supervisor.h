/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The process between sboctl and a command. It inherits the command's orphans, so it can count
 * and end every descendant, and it does so even if sboctl itself is killed.
 */
#ifndef SBOCTL_SUPERVISOR_H
#define SBOCTL_SUPERVISOR_H

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

#define ANY_CPU (-1)

struct supervisor_task {
	const char *command; /* for sh -c */
	char **env;
	int stdio[3];
	int cpu; /* or ANY_CPU */
	double timeout; /* seconds; 0 for none */
	bool leave_daemons; /* the command is over when its shell is, whatever that left running */
};

struct supervisor_report {
	int spawn_errno;
	int wait_status; /* the shell's */
	bool timed_out;
	double wall_seconds;
	struct rusage usage;
};

/*
 * Call in a new child of @parent, with all signals blocked. SIGTERM ends the command.
 * Writes one report, and exits.
 */
_Noreturn void supervise(const struct supervisor_task *task, pid_t parent, int report_fd);

#endif
