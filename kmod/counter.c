// SPDX-License-Identifier: GPL-2.0
/* Counting events in one thread, and telling when a count cannot be believed. */
#include <linux/sched.h>

#include "counter.h"

/* A reading is invalid if the event was off the PMU for more than this part of the time. */
#define SBO_MISSED_DIVISOR 16

static u64 sbo_task_faults(const struct task_struct *task)
{
	return READ_ONCE(task->min_flt) + READ_ONCE(task->maj_flt);
}

static u64 sbo_task_preemptions(const struct task_struct *task)
{
	return READ_ONCE(task->nivcsw);
}

static u64 sbo_task_wait_ns(const struct task_struct *task)
{
#ifdef CONFIG_SCHED_INFO
	return READ_ONCE(task->sched_info.run_delay);
#else
	return 0;
#endif
}

/* The scheduler keeps its statistics anyway, whereas each perf event slows context switches. */
const struct sbo_counter_spec sbo_builtin_counters[SBO_NR_BUILTIN_COUNTERS] = {
	[SBO_COUNTER_INSTRUCTIONS] = { .type = PERF_TYPE_HARDWARE,
				       .config = PERF_COUNT_HW_INSTRUCTIONS },
	[SBO_COUNTER_FAULTS] = { .task_statistic = sbo_task_faults, .usable = true },
	[SBO_COUNTER_PREEMPTIONS] = { .task_statistic = sbo_task_preemptions, .usable = true },
	[SBO_COUNTER_WAIT_NS] = { .task_statistic = sbo_task_wait_ns,
				  .usable = IS_ENABLED(CONFIG_SCHED_INFO) },
};

/*
 * User mode only, since this bypasses perf_event_paranoid. Pinned, since a count that perf
 * has multiplexed says little about a single tick.
 */
static struct perf_event *sbo_event_create(const struct sbo_counter_spec *spec,
					   struct task_struct *task)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = spec->type,
		.config = spec->config,
		.config1 = spec->config1,
		.config2 = spec->config2,
		.pinned = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.remove_on_exec = 1,
	};

	return perf_event_create_kernel_counter(&attr, -1, task, NULL, NULL);
}

/* Sets @spec->usable, by trying it on the caller. */
void sbo_counter_probe(struct sbo_counter_spec *spec)
{
	struct perf_event *event;

	if (spec->task_statistic)
		return;

	event = sbo_event_create(spec, current);
	spec->usable = !IS_ERR(event);
	if (spec->usable)
		perf_event_release_kernel(event);
}

/* @counter must be zeroed. If it cannot be started, its readings are invalid. */
void sbo_counter_start(struct sbo_counter *counter, const struct sbo_counter_spec *spec,
		       struct task_struct *task)
{
	if (!spec->usable)
		return;

	if (spec->task_statistic) {
		counter->start = spec->task_statistic(task);
	} else {
		struct perf_event *event = sbo_event_create(spec, task);

		if (IS_ERR(event))
			return;
		counter->event = event;
	}
	counter->spec = spec;
}

/* perf gives up on a pinned event that finds the PMU full. There may be room by now. */
void sbo_counter_revive(struct sbo_counter *counter)
{
	if (counter->event && READ_ONCE(counter->event->state) == PERF_EVENT_STATE_ERROR)
		perf_event_enable(counter->event);
}

/* Modules get only perf_event_read_value(), which sleeps. This is perf_event_read_local(). */
static bool sbo_event_read(struct sbo_counter *counter, u64 elapsed_ns, u64 *value)
{
	struct perf_event *event = counter->event;
	u64 missed_before = counter->missed_ns;

	if (READ_ONCE(event->oncpu) != smp_processor_id())
		return false;

	event->pmu->read(event);
	*value = local64_read(&event->count);

	/* On a hybrid CPU, the event stands still while the thread is on the other kind of core. */
	counter->missed_ns = event->total_time_enabled - event->total_time_running;
	if (counter->missed_ns - missed_before > elapsed_ns / SBO_MISSED_DIVISOR)
		return false;

	/* A PMU accepts raw events that it does not have, and they stay at zero. */
	return *value || is_software_event(event);
}

/**
 * sbo_counter_read() - read a counter of the current thread, with interrupts off
 * @counter: the counter
 * @elapsed_ns: the task time since the last reading
 * @value: gets the count, unless there is none to be had
 *
 * Return: whether it has counted all that time.
 */
bool sbo_counter_read(struct sbo_counter *counter, u64 elapsed_ns, u64 *value)
{
	if (!counter->spec)
		return false;
	if (counter->event)
		return sbo_event_read(counter, elapsed_ns, value);

	*value = counter->spec->task_statistic(current) - counter->start;
	return true;
}

void sbo_counter_stop(struct sbo_counter *counter)
{
	if (counter->event)
		perf_event_release_kernel(counter->event);
}
