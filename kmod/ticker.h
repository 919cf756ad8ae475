/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SBO_TICKER_H
#define SBO_TICKER_H

#include "rules.h"

struct sbo_ticker;

/* Called on each tick, in hard interrupt context, with the sampled thread as current. */
typedef void sbo_tick_fn(struct sbo_ticker *ticker);

/**
 * struct sbo_ticker - the tick and counters of one thread, for one epoch
 * @on_tick: gets each new @sample
 * @owner: for @on_tick
 * @rules: what is counted and judged
 * @tick: a task clock event, which is an hrtimer that runs only while the thread does
 * @period_ns: the period of @tick
 * @counters: as in @rules
 * @sample: the latest. Only the tick touches it and what follows, but for its epoch.
 * @window: the samples before it, indexed by their tick count
 * @switches_mark: the thread's context switches when their rate was last judged
 * @switches_mark_ns: the task time then
 * @too_costly: the thread switches context too often to be worth watching
 */
struct sbo_ticker {
	sbo_tick_fn *on_tick;
	void *owner;
	struct sbo_rules *rules;
	struct perf_event *tick;
	u32 period_ns;
	struct sbo_counter counters[SBO_MAX_COUNTERS];
	struct sbo_sample sample;
	struct sbo_sample window[SBO_RULE_WINDOW_TICKS];
	unsigned long switches_mark;
	u64 switches_mark_ns;
	bool too_costly;
};

u32 sbo_tick_period(u32 asked_ns);

/* All of these call perf. */
struct sbo_ticker *sbo_ticker_create(struct task_struct *task, struct sbo_rules *rules, u32 epoch,
				     u32 period_ns, sbo_tick_fn *on_tick, void *owner);
void sbo_ticker_maintain(struct sbo_ticker *ticker, u32 period_ns);
void sbo_ticker_destroy(struct sbo_ticker *ticker);

#endif
