/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SBO_COUNTER_H
#define SBO_COUNTER_H

#include <linux/perf_event.h>
#include <linux/sbo.h>

/**
 * struct sbo_counter_spec - something to count
 * @type: as in struct perf_event_attr
 * @config: likewise
 * @config1: likewise
 * @config2: likewise
 * @task_statistic: if set, it is not a perf event, and this reads it
 * @usable: this machine can count it
 */
struct sbo_counter_spec {
	u32 type;
	u64 config;
	u64 config1;
	u64 config2;
	u64 (*task_statistic)(const struct task_struct *task);
	bool usable;
};

/**
 * struct sbo_counter - the count of one thing in one thread
 * @spec: the thing, or NULL if it cannot be counted
 * @event: the perf event, if it takes one
 * @start: a task statistic's value when counting began
 * @missed_ns: the time that @event had spent off the PMU at the last reading
 */
struct sbo_counter {
	const struct sbo_counter_spec *spec;
	struct perf_event *event;
	u64 start;
	u64 missed_ns;
};

extern const struct sbo_counter_spec sbo_builtin_counters[SBO_NR_BUILTIN_COUNTERS];

void sbo_counter_probe(struct sbo_counter_spec *spec);
void sbo_counter_start(struct sbo_counter *counter, const struct sbo_counter_spec *spec,
		       struct task_struct *task);
void sbo_counter_revive(struct sbo_counter *counter);
bool sbo_counter_read(struct sbo_counter *counter, u64 elapsed_ns, u64 *value);
void sbo_counter_stop(struct sbo_counter *counter);

#endif
