/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The sampler's timers and per-thread state. All of it is async-signal-safe. */
#ifndef SBO_SAMPLER_THREADS_H
#define SBO_SAMPLER_THREADS_H

#include <signal.h>
#include <stdint.h>
#include <sys/types.h>

/* Ignored by default, so one that is pending at exec() or dlclose() does no harm. */
#define SAMPLER_SIGNAL SIGURG

/**
 * struct sampled_thread - a thread that has been seen to run
 * @tid: 0 in a free entry
 * @timer: a high-resolution one-shot timer that signals this thread alone
 * @cpu_ns: its CPU time at its last sample
 * @sleeps: how often it had blocked by then
 * @random: state for varying the interval
 */
struct sampled_thread {
	pid_t tid;
	int timer;
	uint64_t cpu_ns;
	long sleeps;
	uint32_t random;
};

/* Forgets every thread, and starts the tick that follows the process's CPU time. */
void sbo_sampler_start_tick(void);
void sbo_sampler_stop_timers(void);
/* Returns the calling thread, or NULL if it cannot be tracked just now. */
struct sampled_thread *sbo_sampler_this_thread(void);
void sbo_sampler_arm(const struct sampled_thread *thread, uint32_t delay_ns);
/* Arms the timer of each other thread that has run for a while without a sample. */
void sbo_sampler_pass_tick(void);

#endif /* SBO_SAMPLER_THREADS_H */
