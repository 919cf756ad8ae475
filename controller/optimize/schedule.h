/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How the time budget is spent. All times are in seconds. */
#ifndef SBOCTL_OPTIMIZE_SCHEDULE_H
#define SBOCTL_OPTIMIZE_SCHEDULE_H

#include "evidence.h"

#define SAMPLE_INTERVAL_NS 50000

/**
 * struct costs - how long things take on this machine
 * @budget: what the whole command may take
 * @build: a plain build
 * @per_instruction: what a build takes longer for each instruction in its versions
 * @runs: a run of each input in the plain build
 * @sampled: the same in the last round, beside the other versions; 0 until it is known
 * @all_runs: the sum of @runs
 */
struct costs {
	double budget;
	double build;
	double per_instruction;
	double *runs;
	double *sampled;
	double all_runs;
};

/**
 * struct allowance - what the next round may spend
 * @seconds: in all; 0 if there is no time for a round
 * @width: versions of each unit
 * @instructions: in all its versions together
 */
struct allowance {
	double seconds;
	unsigned int width;
	double instructions;
};

/* The first round always gets an allowance, since without it nothing is gained. */
struct allowance schedule_round(const struct costs *costs, const struct input_groups *inputs,
				unsigned int round, double seconds_left);
/* What is left of @allowance after its build, or all spare time if no further round will fit. */
double schedule_timing(const struct costs *costs, const struct input_groups *inputs,
		       unsigned int round, struct allowance allowance, double seconds_left);
void schedule_learn_build(struct costs *costs, double instructions, double seconds);

/* What one version's run of an input is expected to take in a round. */
double schedule_sampled_run(const struct costs *costs, unsigned int input);
/* Sets how often each of @nr_versions runs each input, which may be never. Returns the time. */
double schedule_runs(const struct costs *costs, const struct input_groups *inputs, GPtrArray *units,
		     unsigned int nr_versions, double seconds, unsigned int *repeats);

/* How often the final build and the plain one are timed on an input. */
unsigned int schedule_final_repeats(const struct costs *costs, unsigned int input,
				    unsigned int nr_inputs);
double schedule_final_timing(const struct costs *costs, unsigned int nr_inputs);
/* The time for the final build, its checks and its timing. */
double schedule_finish(const struct costs *costs, unsigned int nr_inputs);

#endif /* SBOCTL_OPTIMIZE_SCHEDULE_H */
