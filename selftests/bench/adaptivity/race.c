// SPDX-License-Identifier: GPL-3.0-or-later
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <sbo.h>

#include "race.h"

#define PHASE_SECONDS 0.2
#define BLOCKS_PER_TURN 64
#define SBO NR_VERSIONS
#define NR_RUNNERS (NR_VERSIONS + 1)

static struct sbo_function *function;

double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec + now.tv_nsec * 1e-9;
}

static uint64_t through_sbo(size_t block)
{
	struct sbo_call call = sbo_begin(function);
	uint64_t result = ((kernel)call.code)(block);

	sbo_end(function, call, 1);
	return result;
}

/* Each turn takes new blocks, or a runner would find what the one before left in the cache. */
static double take_turn(kernel code)
{
	static size_t block;
	double start = cpu_seconds();

	for (int i = 0; i < BLOCKS_PER_TURN; i++)
		code(block++);
	return cpu_seconds() - start;
}

static void run_phase(const struct race *race, double *seconds)
{
	if (race->versions[0](0) != race->versions[1](0))
		errx(1, "the versions disagree");
	while (seconds[SBO] < PHASE_SECONDS) {
		int first = random() % NR_RUNNERS, step = 1 + random() % 2;

		for (int i = 0; i < NR_RUNNERS; i++) {
			int runner = (first + i * step) % NR_RUNNERS;

			seconds[runner] +=
				take_turn(runner == SBO ? through_sbo : race->versions[runner]);
		}
	}
}

void run_race(const struct race *race)
{
	const struct sbo_version versions[] = {
		{ .name = "first", .code = (sbo_code)race->versions[0] },
		{ .name = "second", .code = (sbo_code)race->versions[1] },
	};
	double total[2][NR_RUNNERS] = {}, all[NR_RUNNERS], best = 0;

	if (sbo_register(&function, "kernel", versions, NR_VERSIONS))
		errx(1, "cannot register the versions");
	for (unsigned int phase = 0; phase < race->nr_phases; phase++) {
		double seconds[NR_RUNNERS] = {};

		race->begin_phase(phase);
		run_phase(race, seconds);
		for (int i = 0; i < NR_RUNNERS; i++)
			total[phase % 2][i] += seconds[i];
	}
	for (int i = 0; i < NR_RUNNERS; i++)
		all[i] = total[0][i] + total[1][i];
	for (int i = 0; i < 2; i++)
		best += fmin(total[i][0], total[i][1]);
	printf("%f %f %f %f\n", best / all[SBO], fmin(all[0], all[1]) / all[SBO],
	       total[0][1] / total[0][0], total[1][1] / total[1][0]);
}
