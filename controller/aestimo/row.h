/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * All the times of one input, from one machine. Builds are timed in batches, each of which has
 * the plain build twice: once to compare with, and once to show the noise.
 */
#ifndef SBOCTL_AESTIMO_ROW_H
#define SBOCTL_AESTIMO_ROW_H

#include "common/timing.h"
#include "options.h"

/* A build's folder under --out, and the digest that identical builds share. */
struct kept_build {
	char *folder;
	char *digest;
};

struct cell {
	enum run_outcome outcome;
	char *problem; /* unless RUN_OK */
	double relative[]; /* in each round, its time over the plain build's */
};

struct row {
	GHashTable *cells; /* by digest */
	unsigned int rounds;
	char *host;
	double plain_seconds;
	double noise; /* relative */
	bool at_once;
	bool wall_clock;
};

struct job {
	const struct run_options *options;
	unsigned int input;
	const char *path; /* of the row's file */
	const char *key; /* a file with another is out of date */
	const struct kept_build *builds; /* all different; the plain build is first */
	unsigned int nr_builds;
	double seconds_left; /* in the experiment, or negative */
};

extern const char *const outcome_names[RUN_DIFFERS + 1];

/* Times the builds that the row lacks, or that went wrong, and saves it after each batch. */
bool job_run(const struct job *job, GError **error);
/* The number of builds that job_run() would time. */
unsigned int job_pending(const struct job *job);

/* Returns NULL unless each of the job's builds has an outcome. */
struct row *row_load(const struct job *job);
void row_free(struct row *row);

#endif /* SBOCTL_AESTIMO_ROW_H */
