/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Times variants against each other on a noisy machine. Where that is safe they run at once on
 * one CPU, so that they all suffer the same noise; otherwise in turn, in an order that cancels
 * drift.
 */
#ifndef SBOCTL_TIMING_H
#define SBOCTL_TIMING_H

#include "run.h"
#include "statistics.h"

enum timing_mode {
	/* Quick variants restart until the slowest ends, so all share the CPU throughout. */
	TIMING_FILL,
	/* Each variant runs exactly once a round. */
	TIMING_ONCE,
};

struct timing_request {
	const struct baseline *baseline; /* names the workload and the input */
	const struct variant *variants; /* list one twice for an identical-pair control */
	unsigned int n_variants;
	unsigned int rounds;
	double seconds; /* if not 0, a further round starts only if it should end by then */
	enum timing_mode mode;
	bool in_turn; /* never at once, even where that is safe */

	/*
	 * Optional. @serial is unique to a run within the request. A run that is cut short or goes
	 * wrong gets run_env() but no run_done().
	 */
	char **(*run_env)(unsigned int variant, unsigned int serial, void *data); /* is freed */
	void (*run_done)(unsigned int variant, unsigned int serial, const struct run_result *result,
			 void *data);
	void *data;
};

struct variant_timing {
	enum run_outcome outcome; /* anything but RUN_OK was confirmed in a run alone */
	char *problem;
	double *seconds; /* the mean of each round; NULL unless RUN_OK */
	unsigned int runs; /* completed */
};

struct timing {
	unsigned int n_variants;
	unsigned int rounds;
	double elapsed; /* wall seconds, in all */
	bool at_once;
	bool wall_clock; /* else CPU time */
	struct variant_timing variants[];
};

/* A variant that goes wrong drops out, and the others carry on. */
struct timing *timing_measure(const struct timing_request *request, GError **error);
void timing_free(struct timing *timing);

/* How many times faster @variant is than @reference. Both must be RUN_OK. */
struct ratio timing_speedup(const struct timing *timing, unsigned int reference,
			    unsigned int variant);

#endif
