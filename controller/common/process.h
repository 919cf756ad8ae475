/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Shell commands: started, watched, timed and ended. */
#ifndef SBOCTL_PROCESS_H
#define SBOCTL_PROCESS_H

#include <glib.h>

#include "supervisor.h"

struct process_options {
	char **env; /* NULL for sboctl's own */
	int input_fd; /* 0 for /dev/null */
	bool pinned;
	int cpu; /* if @pinned */
	double timeout; /* seconds; 0 for none */
	bool merge_output; /* standard output goes with standard error */
	bool leave_daemons; /* neither wait for what the shell leaves running, nor end it */
	bool watch_threads; /* count @samples and @parallel_samples */
	char **outputs; /* files that it should write; may be NULL */
};

struct process {
	char *command;
	struct process_options options;
	pid_t supervisor; /* 0 once it has ended */
	gint64 started_us;
	int report_fd;
	int stdout_fd; /* a nameless file, so that the command never waits for sboctl */
	int stderr_fd;
	unsigned int samples; /* how often a thread was found wanting a CPU */
	unsigned int parallel_samples; /* and how often several were */
	gint64 *output_times; /* when each last changed, before the start */
	struct supervisor_report report;
};

struct process *process_start(const char *command, const struct process_options *options,
			      GError **error);

/* Waits until one ends, and returns its index; or -1, as on an interrupt. Skips NULL entries. */
int process_wait_any(struct process **processes, unsigned int n, GError **error);

/* Starts and waits. A command that fails is not an error. */
struct process *process_run(const char *command, const struct process_options *options,
			    GError **error);

/* Ends it, with all its descendants, if it is still running. */
void process_free(struct process *process);
void process_cleanup(struct process **process);
#define auto_process __attribute__((cleanup(process_cleanup)))

/* -1 if it timed out or was killed, or its shell says that a signal killed the last command. */
int process_exit_status(const struct process *process);

double process_cpu_seconds(const struct process *process);

/* The first of its outputs that it did not write; or NULL. */
const char *process_unwritten_output(const struct process *process);

/* "@what exited with status 2", then the command and its last lines. */
char *process_describe(const struct process *process, const char *what);

#endif
