/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How the user builds and runs their program, and what counts as its result. */
#ifndef SBOCTL_WORKLOAD_H
#define SBOCTL_WORKLOAD_H

#include "cli.h"

/* Start from all zeroes. */
struct workload {
	char *build;
	char *clean; /* may be NULL */
	char *run;
	char **inputs; /* any words, not only files; { "" } if --run takes no input */
	unsigned int n_inputs;
	double timeout; /* seconds for one run; 0 if not given */
	gboolean input_on_stdin;
	char **outputs; /* files that hold results; may contain {} */
	char *filter; /* a command that standard output passes through before it is compared */
	gboolean ignore_output;
	char *allow_exit; /* "1,2" or "any" */
};

/*
 * As cli_parse(), with the options above besides @own_entries. The other arguments become the
 * inputs. Exits after a usage error.
 */
void workload_parse(struct workload *workload, const struct cli_help *help,
		    const GOptionEntry *own_entries, char **argv);

/* Also checks the options. workload_parse() calls it. */
bool workload_set_inputs(struct workload *workload, int n_inputs, char **inputs, GError **error);

void workload_clear(struct workload *workload);

/* The shell line that runs @input. */
char *workload_command(const struct workload *workload, const char *input);

/* The files that --output names for @input. */
char **workload_outputs(const struct workload *workload, const char *input);

bool workload_allows_exit(const struct workload *workload, int exit_status);

/* Changes when an option that affects a run or its result does; --build and --clean do not. */
char *workload_run_digest(const struct workload *workload);

#endif
