/* SPDX-License-Identifier: MIT */
/* A function and a clock that exist only as numbers, to drive a policy from a seed. */
#ifndef SIMULATION_H
#define SIMULATION_H

#include "policy/adaptive.h"

/**
 * struct simulation - one function in one thread
 * @call_ns: how long a call of each version takes
 * @noise: each burst is slowed by up to this fraction
 * @preemption: the chance, in each millisecond, of losing the CPU for four
 * @spent_ns: the function's time so far, with the cost of timing it
 * @ideal_ns: what the same calls would have taken in the fastest version
 * @calls: made in each version
 * @trials: orders that ran another version than the choice
 * @seed: the random generator's state
 * @settings: in force
 * @menu: made from @record
 * @view: what the next step is told
 * @order: the latest
 * @adaptive: the policy's state
 * @record: the function
 * @versions: its versions
 */
struct simulation {
	double call_ns[SBO_MAX_VERSIONS];
	double noise;
	double preemption;
	double spent_ns;
	double ideal_ns;
	uint64_t calls[SBO_MAX_VERSIONS];
	uint64_t trials;
	uint64_t seed;
	struct sbo_settings settings;
	struct sbo_menu menu;
	struct sbo_view view;
	struct sbo_order order;
	struct sbo_adaptive adaptive;
	struct sbo_record record;
	struct sbo_record_version versions[SBO_MAX_VERSIONS];
};

uint64_t random_bits(uint64_t *seed);
double random_fraction(uint64_t *seed);

/* Untrained, with every version usable. */
void simulation_init(struct simulation *sim, uint64_t seed, unsigned int nr_versions,
		     const double *call_ns);
/* As if training had found the present speeds. */
void simulation_train(struct simulation *sim);
/* Runs the adaptive policy for so much of the function's time. */
void simulation_run(struct simulation *sim, double duration_ns);
/* The fraction of the time that was lost against always running the fastest version. */
double simulation_loss(const struct simulation *sim);

#endif /* SIMULATION_H */
