// SPDX-License-Identifier: GPL-3.0-or-later
#include <math.h>

#include "schedule.h"
#include "tournament.h"

/* The budget is split into this many rounds, or fewer if each would be mostly rebuilding. */
#define PLANNED_ROUNDS 3
#define MIN_ROUND_IN_BUILDS 2
/* The part of a round, beyond the plain build's time, that may go on compiling versions. */
#define COMPILE_FRACTION 0.5
#define MIN_WIDTH 3
/* Until a search build has been timed. */
#define SECONDS_PER_INSTRUCTION 4e-4
/* So that even a budget that is already spent tries the hottest units. */
#define MIN_INSTRUCTIONS 20000

/* Sampling stops when the errors of all units add up to this fraction of the run. */
#define WANTED_ERROR 0.015
/* Below this, a version's time on an input is mostly the scheduler's doing. */
#define MIN_SECONDS_PER_INPUT 0.1
#define MAX_REPEATS 100
/* What starting and checking a run costs, and what sampling adds to one. */
#define RUN_START_SECONDS 0.003
#define SAMPLING_SLOWDOWN 1.3

/* The final timing has three builds: the final one, the plain one and its control. */
#define FINAL_VARIANTS 3
#define FINAL_BUDGET_FRACTION 0.05
#define MIN_FINAL_REPEATS 3
#define MAX_FINAL_REPEATS 60
/* Guesses, for the reserve: version names to check, and the final build in plain builds. */
#define FINAL_NAMES 8
#define FINAL_BUILD_FACTOR 1.4

static double run_seconds(const struct costs *costs, unsigned int input)
{
	return costs->runs[input] * SAMPLING_SLOWDOWN + RUN_START_SECONDS;
}

/* Versions that evict each other from the cache can take several times the guess. */
double schedule_sampled_run(const struct costs *costs, unsigned int input)
{
	return costs->sampled[input] ?: run_seconds(costs, input);
}

static unsigned int quickest(const struct costs *costs, const struct input_set *set)
{
	unsigned int best = set->inputs[0];

	for (unsigned int i = 1; i < set->len; i++)
		if (costs->runs[set->inputs[i]] < costs->runs[best])
			best = set->inputs[i];
	return best;
}

/* The least that tells about every kind of input: each group's quickest, once. */
static double essential_runs(const struct costs *costs, const struct input_groups *inputs,
			     unsigned int *repeats)
{
	double seconds = 0;

	for (unsigned int group = 0; group < MAX(inputs->nr_groups, 1); group++) {
		unsigned int input =
			quickest(costs, inputs->nr_groups ? &inputs->groups[group] : &inputs->all);

		seconds += schedule_sampled_run(costs, input);
		if (repeats)
			repeats[input] = 1;
	}
	return seconds;
}

struct allowance schedule_round(const struct costs *costs, const struct input_groups *inputs,
				unsigned int round, double seconds_left)
{
	double left = seconds_left - schedule_finish(costs, inputs->all.len);
	double essential = essential_runs(costs, inputs, NULL);
	double least = MIN_ROUND_IN_BUILDS * costs->build + (MIN_WIDTH + 1) * essential;
	double rounds = CLAMP(floor(left / least), 1, MAX(PLANNED_ROUNDS - (double)round, 1));
	double seconds = MAX(left / rounds, least);
	double spare = seconds - costs->build;

	if (round && left < least)
		return (struct allowance){};
	return (struct allowance){
		.seconds = seconds,
		.width = CLAMP(spare * (1 - COMPILE_FRACTION) / essential - 1, MIN_WIDTH,
			       MAX_LINEUP),
		.instructions = MAX(spare * COMPILE_FRACTION /
					    (costs->per_instruction ?: SECONDS_PER_INSTRUCTION),
				    MIN_INSTRUCTIONS),
	};
}

double schedule_timing(const struct costs *costs, const struct input_groups *inputs,
		       unsigned int round, struct allowance allowance, double seconds_left)
{
	double least = (allowance.width + 1) * essential_runs(costs, inputs, NULL);

	if (schedule_round(costs, inputs, round + 1, seconds_left - MAX(allowance.seconds, least))
		    .seconds)
		return allowance.seconds;
	return seconds_left - schedule_finish(costs, inputs->all.len);
}

void schedule_learn_build(struct costs *costs, double instructions, double seconds)
{
	costs->per_instruction =
		MAX((seconds - costs->build) / instructions, SECONDS_PER_INSTRUCTION / 10);
}

/* The time for which each version must be sampled. Sample counts are binomial. */
static double wanted_seconds(GPtrArray *units)
{
	const struct unit *unit;
	double deviation = 0;

	for_each_item(unit, units)
		if (unit->lineup->len > 1)
			deviation += sqrt(unit->share * MAX(1 - unit->share, 0));
	return pow(deviation / WANTED_ERROR, 2) * SAMPLE_INTERVAL_NS / 1e9;
}

double schedule_runs(const struct costs *costs, const struct input_groups *inputs, GPtrArray *units,
		     unsigned int nr_versions, double seconds, unsigned int *repeats)
{
	unsigned int nr_inputs = inputs->all.len;
	double enough = MAX(wanted_seconds(units) / nr_inputs, MIN_SECONDS_PER_INPUT);
	double spent;

	memset(repeats, 0, nr_inputs * sizeof(*repeats));
	spent = essential_runs(costs, inputs, repeats) * nr_versions;
	/* Each further run goes to the input that has had the least time, among those that fit. */
	for (;;) {
		unsigned int next = nr_inputs;
		double least = enough;

		for (unsigned int i = 0; i < nr_inputs; i++) {
			double had = repeats[i] * schedule_sampled_run(costs, i);

			if (had < least && repeats[i] < MAX_REPEATS &&
			    spent + schedule_sampled_run(costs, i) * nr_versions <= seconds) {
				least = had;
				next = i;
			}
		}
		if (next == nr_inputs)
			return spent;
		repeats[next]++;
		spent += schedule_sampled_run(costs, next) * nr_versions;
	}
}

unsigned int schedule_final_repeats(const struct costs *costs, unsigned int input,
				    unsigned int nr_inputs)
{
	double repeats = FINAL_BUDGET_FRACTION * costs->budget / nr_inputs / FINAL_VARIANTS /
			 run_seconds(costs, input);

	return CLAMP(repeats, MIN_FINAL_REPEATS, MAX_FINAL_REPEATS);
}

double schedule_final_timing(const struct costs *costs, unsigned int nr_inputs)
{
	double seconds = 0;

	for (unsigned int i = 0; i < nr_inputs; i++)
		seconds += FINAL_VARIANTS * schedule_final_repeats(costs, i, nr_inputs) *
			   run_seconds(costs, i);
	return seconds;
}

double schedule_finish(const struct costs *costs, unsigned int nr_inputs)
{
	return FINAL_BUILD_FACTOR * costs->build + FINAL_NAMES * costs->all_runs +
	       schedule_final_timing(costs, nr_inputs);
}
