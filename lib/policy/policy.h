/* SPDX-License-Identifier: MIT */
/*
 * The policies. Each is a pure state machine: it reads a view, updates a state that
 * starts as zeroes, and gives an order. None reads a clock or any other memory, so a
 * test can drive them from a trace.
 */
#ifndef SBO_POLICY_H
#define SBO_POLICY_H

#include <stdbool.h>
#include <stdint.h>

#include <linux/sbo.h>
#include <sbo/record.h>
#include <sbo/report.h>

#include "arithmetic.h"

#define SBO_NO_VERSION 0xff
#define SBO_FOREVER UINT64_MAX
#define SBO_ANY_CALLS UINT32_MAX
/* Roughly what timing adds to a call: two clock readings, and the way to them. */
#define SBO_TIMING_COST_NS 80

/**
 * struct sbo_menu - the versions of a function that this CPU can run
 * @record: the function
 * @usable: bit N stands for version N; base is always there
 * @start: what the first call runs
 * @prior: the best guess without training: the first of the highest instruction set level
 * @alternate: the last
 */
struct sbo_menu {
	const struct sbo_record *record;
	uint32_t usable;
	uint8_t start;
	uint8_t prior;
	uint8_t alternate;
};

/**
 * struct sbo_burst - the calls made under one order
 * @calls: how many. A timed call counts only if it returned.
 * @work: their work, if they were timed
 * @time_ns: the time inside them if they were timed, or else since the order
 */
struct sbo_burst {
	uint64_t calls;
	uint64_t work;
	uint64_t time_ns;
};

/**
 * struct sbo_order - what a policy wants run, until @duration_ns or @calls is reached
 * @duration_ns: compared with the burst's time
 * @calls: compared with the burst's calls
 * @version: what to run
 * @timed: whether to time each call
 * @choice: the version that the policy prefers, which @version is except in a trial
 * @reason: enum sbo_reason, for @choice
 * @phase: enum sbo_phase_id
 * @proven: @choice rests on measurements, so other threads may start from it
 */
struct sbo_order {
	uint64_t duration_ns;
	uint32_t calls;
	uint8_t version;
	bool timed;
	uint8_t choice;
	uint8_t reason;
	uint8_t phase;
	bool proven;
};

/**
 * struct sbo_view - all that a policy knows
 * @menu: what it may choose from
 * @settings: those in force
 * @burst: what came of its last order, which may have been cut short
 * @nr_functions: how many functions are versioned beside it, itself included
 * @scenarios: bit N is set while scenario N holds
 * @rules_changed: those bits had other meanings at the last order
 * @bound: the version that is bound to one of @scenarios, or SBO_NO_VERSION
 * @learned: for a thread's first call, what other threads found best; else SBO_NO_VERSION
 * @observed: someone wants every call timed
 */
struct sbo_view {
	const struct sbo_menu *menu;
	const struct sbo_settings *settings;
	struct sbo_burst burst;
	uint32_t nr_functions;
	uint32_t scenarios;
	bool rules_changed;
	uint8_t bound;
	uint8_t learned;
	bool observed;
};

/* The version in @set that follows @version, going round. @set is not empty. */
static inline unsigned int sbo_next_version(uint32_t set, unsigned int version)
{
	uint32_t later = set & (~1U << version);

	return __builtin_ctz(later ? later : set);
}

void sbo_menu_init(struct sbo_menu *menu, const struct sbo_record *record, unsigned int isa);
unsigned int sbo_menu_bound(const struct sbo_menu *menu, const char *scenario);

/* Orders @version for good. */
void sbo_order_steady(struct sbo_order *order, unsigned int version, enum sbo_reason reason);

/* These keep no state but their last order, which starts as zeroes. */
void sbo_fixed_step(const struct sbo_view *view, struct sbo_order *order);
void sbo_rotate_step(const struct sbo_view *view, struct sbo_order *order);

#endif /* SBO_POLICY_H */
