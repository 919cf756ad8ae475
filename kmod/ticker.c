// SPDX-License-Identifier: GPL-2.0
/* The per-thread tick, which reads the counters and judges the rules. */
#include <linux/moduleparam.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "ticker.h"

#define SBO_MAX_TICK_NS (100 * NSEC_PER_MSEC)

/*
 * perf stops and starts the events at every context switch, which takes microseconds. That
 * is too much for a thread whose turns on the CPU are shorter than this, on average.
 */
#define SBO_MIN_TURN_NS (200 * NSEC_PER_USEC)
#define SBO_TURNS_AVERAGED 64

static unsigned int tick_ns = 5 * NSEC_PER_MSEC;

static int sbo_set_tick_ns(const char *text, const struct kernel_param *param)
{
	return param_set_uint_minmax(text, param, SBO_MIN_TICK_NS, SBO_MAX_TICK_NS);
}

static const struct kernel_param_ops sbo_tick_ns_ops = {
	.set = sbo_set_tick_ns,
	.get = param_get_uint,
};

module_param_cb(tick_ns, &sbo_tick_ns_ops, &tick_ns, 0444);
MODULE_PARM_DESC(tick_ns, "Task time between ticks, 100000 to 100000000 (default 5000000)");

/* The period for a thread that has asked for @asked_ns, or for nothing if that is 0. */
u32 sbo_tick_period(u32 asked_ns)
{
	return asked_ns ? clamp_t(u32, asked_ns, SBO_MIN_TICK_NS, tick_ns) : tick_ns;
}

static unsigned long sbo_task_switches(const struct task_struct *task)
{
	return READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw);
}

static void sbo_ticker_judge_cost(struct sbo_ticker *ticker)
{
	unsigned long turns = sbo_task_switches(current) - ticker->switches_mark;
	u64 elapsed_ns = ticker->sample.time_ns - ticker->switches_mark_ns;

	if (turns < SBO_TURNS_AVERAGED)
		return;

	ticker->too_costly = elapsed_ns < turns * SBO_MIN_TURN_NS;
	ticker->switches_mark += turns;
	ticker->switches_mark_ns += elapsed_ns;
}

static void sbo_ticker_read(struct sbo_ticker *ticker, u64 time_ns)
{
	struct sbo_sample *sample = &ticker->sample;
	u64 elapsed_ns = time_ns - sample->time_ns;
	unsigned int i;

	sample->ticks++;
	sample->time_ns = time_ns;
	sample->valid = 0;
	for (i = 0; i < ticker->rules->names.nr_counters; i++) {
		if (sbo_counter_read(&ticker->counters[i], elapsed_ns, &sample->counters[i]))
			sample->valid |= BIT(i);
	}
}

/* Until the window has filled, its empty samples make every counter invalid. */
static void sbo_ticker_judge_rules(struct sbo_ticker *ticker)
{
	struct sbo_sample *sample = &ticker->sample;
	struct sbo_sample *oldest = &ticker->window[sample->ticks % SBO_RULE_WINDOW_TICKS];
	u32 valid = sample->valid;
	unsigned int i;

	for (i = 0; i < SBO_RULE_WINDOW_TICKS; i++)
		valid &= ticker->window[i].valid;

	sbo_rules_judge(ticker->rules, oldest, valid, sample);
	*oldest = *sample;
}

/* A software clock overflows in its hrtimer, never in an NMI, and has just been updated. */
static void sbo_ticker_overflow(struct perf_event *tick, struct perf_sample_data *data,
				struct pt_regs *regs)
{
	struct sbo_ticker *ticker = tick->overflow_handler_context;

	sbo_ticker_read(ticker, local64_read(&tick->count));
	sbo_ticker_judge_rules(ticker);
	sbo_ticker_judge_cost(ticker);
	ticker->on_tick(ticker);
}

/**
 * sbo_ticker_create() - start sampling a thread
 * @task: the thread
 * @rules: what to count and judge
 * @epoch: goes into each sample
 * @period_ns: from sbo_tick_period()
 * @on_tick: gets the samples, maybe even before this returns
 * @owner: for @on_tick
 *
 * Return: the ticker, or NULL if there is no memory or the thread is exiting.
 */
struct sbo_ticker *sbo_ticker_create(struct task_struct *task, struct sbo_rules *rules, u32 epoch,
				     u32 period_ns, sbo_tick_fn *on_tick, void *owner)
{
	/* Kernel mode counts, or a thread that lives in system calls would get no ticks. */
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.sample_period = period_ns,
		.pinned = 1,
		.remove_on_exec = 1,
	};
	struct sbo_ticker *ticker = kzalloc(sizeof(*ticker), GFP_KERNEL);
	struct perf_event *tick;
	unsigned int i;

	if (!ticker)
		return NULL;

	ticker->on_tick = on_tick;
	ticker->owner = owner;
	ticker->rules = sbo_rules_get(rules);
	ticker->period_ns = period_ns;
	ticker->sample.epoch = epoch;
	for (i = 0; i < rules->names.nr_counters; i++)
		sbo_counter_start(&ticker->counters[i], &rules->counters[i], task);
	ticker->switches_mark = sbo_task_switches(task);

	tick = perf_event_create_kernel_counter(&attr, -1, task, sbo_ticker_overflow, ticker);
	if (IS_ERR(tick)) {
		sbo_ticker_destroy(ticker);
		return NULL;
	}
	ticker->tick = tick;
	return ticker;
}

/* Sets the period, and gives counters that lost their place on the PMU another try. */
void sbo_ticker_maintain(struct sbo_ticker *ticker, u32 period_ns)
{
	unsigned int i;

	if (period_ns != ticker->period_ns && !perf_event_period(ticker->tick, period_ns))
		WRITE_ONCE(ticker->period_ns, period_ns);

	for (i = 0; i < ticker->rules->names.nr_counters; i++)
		sbo_counter_revive(&ticker->counters[i]);
}

/* The tick goes first, because it reads the counters. It is not running when this returns. */
void sbo_ticker_destroy(struct sbo_ticker *ticker)
{
	unsigned int i;

	if (ticker->tick)
		perf_event_release_kernel(ticker->tick);
	for (i = 0; i < ticker->rules->names.nr_counters; i++)
		sbo_counter_stop(&ticker->counters[i]);
	sbo_rules_put(ticker->rules);
	kfree(ticker);
}
