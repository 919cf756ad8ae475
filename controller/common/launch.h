/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The two ends of one run, for run.c, baseline.c and timing.c. */
#ifndef SBOCTL_LAUNCH_H
#define SBOCTL_LAUNCH_H

#include "process.h"
#include "run.h"

struct launch {
	char **env; /* on top of the variant's; may be NULL */
	unsigned int sharers; /* how many runs share @cpu; 0 to run anywhere */
	int cpu;
	bool watch_threads;
};

struct process *launch_start(const struct baseline *baseline, const struct variant *variant,
			     const struct launch *launch, GError **error);

/*
 * Fills in @result for a process that has ended. It compares the digest with the baseline's,
 * once that has one.
 */
bool launch_judge(const struct baseline *baseline, const struct variant *variant,
		  const struct process *process, struct run_result *result, GError **error);

/* Starts, waits and judges. */
bool launch_alone(const struct baseline *baseline, const struct variant *variant, char **env,
		  struct run_result *result, GError **error);

/* The same, but if the run goes wrong it makes sure that the baseline itself still works. */
bool launch_confirmed(const struct baseline *baseline, const struct variant *variant, char **env,
		      struct run_result *result, GError **error);

#endif
