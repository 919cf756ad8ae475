/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Races SBO against direct calls of each version. They take turns at the same work, about a
 * millisecond at a time, so that all meet the same noise.
 */
#ifndef RACE_H
#define RACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NR_VERSIONS 2

/* Does one block of work, a few microseconds' worth. */
typedef uint64_t (*kernel)(size_t block);

/**
 * struct race - a function, and how its circumstances change
 * @versions: its implementations, which give the same results
 * @begin_phase: called every 200 ms of SBO's time, with the phase's number
 * @nr_phases: how many
 */
struct race {
	kernel versions[NR_VERSIONS];
	void (*begin_phase)(unsigned int phase);
	unsigned int nr_phases;
};

/*
 * Prints SBO's speed over the per-phase best and over the best single version, and then
 * the first version's speed over the second's, in even and in odd phases.
 */
void run_race(const struct race *race);

/* The calling thread's CPU time. */
double cpu_seconds(void);

#endif /* RACE_H */
