/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs the workload on one input, and judges the result. */
#ifndef SBOCTL_RUN_H
#define SBOCTL_RUN_H

#include "saved_build.h"

/* One way to run the program. */
struct variant {
	const char *name; /* for messages */
	const struct saved_build *build;
	const char *const *env; /* NAME=VALUE; may be NULL. The user's SBO_* are never passed on */
};

enum run_outcome {
	RUN_OK,
	RUN_FAILED, /* killed by a signal, or an exit status that is not allowed */
	RUN_TIMED_OUT,
	RUN_DIFFERS, /* its output or exit status is not the baseline's */
};

#define RUN_DIGEST_SIZE 65

struct run_result {
	enum run_outcome outcome;
	char *problem; /* unless RUN_OK: the command, its status and its last lines */
	double cpu_seconds; /* of all its processes; NAN unless RUN_OK */
	double wall_seconds; /* likewise */
	char digest[RUN_DIGEST_SIZE]; /* of its exit status, standard output and --output files */
};

void run_result_clear(struct run_result *result);

/* What one run of the reference build, alone, showed about an input. */
struct baseline {
	const struct workload *workload;
	const char *input;
	struct variant variant;
	double cpu_seconds;
	double wall_seconds;
	char digest[RUN_DIGEST_SIZE];
	bool parallel; /* keeps more than one CPU busy, so wall time is what counts */
	bool writes_files;
	double peak_bytes; /* of its largest process */
	char **outputs; /* the files that are compared */
};

void baseline_clear(struct baseline *baseline);

/*
 * Runs @variant once; twice if it writes files and --output does not say which to compare.
 * It is an error, which names the option that helps, if the run fails,
 * leaves nothing to compare, or does not use the saved build.
 */
bool baseline_take(struct baseline *baseline, const struct workload *workload, const char *input,
		   const struct variant *variant, GError **error);

/* Runs it again, and fails unless the result is the same. */
bool baseline_repeat(const struct baseline *baseline, GError **error);

/*
 * Runs @variant alone and compares it with @baseline. Before it reports RUN_DIFFERS it runs
 * the baseline again, and fails if that does not repeat its own output. A run that went wrong
 * is an outcome, not an error. Without --timeout, the limit is a generous multiple of the
 * baseline's time.
 */
bool run_variant(const struct baseline *baseline, const struct variant *variant,
		 struct run_result *result, GError **error);

#endif
