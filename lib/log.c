// SPDX-License-Identifier: MIT
#include <sys/syscall.h>
#include <unistd.h>

#include "log.h"
#include "text.h"

/* Samples of speed thin out as the run goes on, so that they do not crowd out the choices. */
#define MIN_SAMPLE_GAP_NS (500 * NS_PER_US)
#define SAMPLES_PER_AGE 512

struct sbo_log *sbo_log_create(const char *path)
{
	size_t ring_at = align_up(sizeof(struct sbo_log), SBO_LARGEST_PAGE);
	struct sbo_log *log = sbo_map(ring_at + sizeof(struct sbo_ring));

	if (!log)
		return NULL;
	log->pid = syscall(SYS_getpid);
	log->ring = (void *)((char *)log + ring_at);
	sbo_wipe_on_fork(log->ring, sizeof(*log->ring));
	sbo_text_copy(log->path, path, sizeof(log->path));
	if (*path != '/')
		syscall(SYS_getcwd, log->directory, sizeof(log->directory));
	return log;
}

void sbo_log_problem(struct sbo_log *log, const char *setting, const char *value, const char *cause,
		     const char *outcome)
{
	struct sbo_problem *entry;
	char *end;

	if (!log || log->nr_problems == SBO_LOG_MAX_PROBLEMS)
		return;
	entry = &log->problems[log->nr_problems++];
	sbo_text_copy(entry->setting, setting, sizeof(entry->setting));
	sbo_text_copy(entry->value, value, sizeof(entry->value));
	end = sbo_text_copy(entry->problem, cause, sizeof(entry->problem));
	sbo_text_copy(end, outcome, entry->problem + sizeof(entry->problem) - end);
}

static void add_event(const struct sbo_thread *thread, enum sbo_event_type type,
		      struct sbo_event *event)
{
	struct sbo_ring *ring = sbo_copy.runtime->log->ring;
	uint64_t number = __atomic_fetch_add(&ring->nr_added, 1, __ATOMIC_RELAXED);
	struct sbo_event *entry = &ring->events[number % SBO_REPORT_MAX_EVENTS];

	event->at_ns = thread->now_ns;
	/* Not thread->tid, which a child of fork() inherits. */
	event->tid = sbo_thread_id();
	*entry = *event;
	__atomic_store_n(&entry->type, type, __ATOMIC_RELEASE);
}

void sbo_log_choice(const struct sbo_thread *thread, const struct sbo_function *function,
		    const struct sbo_order *order, unsigned int speed_permille)
{
	if (sbo_copy.runtime->log)
		add_event(thread, SBO_LOG_CHOICE,
			  &(struct sbo_event){ .function = function->id,
					       .version = order->choice,
					       .reason = order->reason,
					       .amount = speed_permille });
}

void sbo_log_speed(struct sbo_thread *thread, const struct sbo_function *function,
		   unsigned int version, const struct sbo_burst *burst)
{
	const struct sbo_runtime *runtime = sbo_copy.runtime;
	uint64_t gap_ns = greater(thread->now_ns / SAMPLES_PER_AGE, MIN_SAMPLE_GAP_NS);

	if (!runtime->log || thread->now_ns < thread->next_sample_ns)
		return;
	thread->next_sample_ns = thread->now_ns + gap_ns * runtime->nr_threads;
	add_event(thread, SBO_LOG_SPEED,
		  &(struct sbo_event){ .function = function->id,
				       .version = version,
				       .amount = burst->work,
				       .time_ns = burst->time_ns });
}

/* Two threads may each add the same name, which only wastes an entry. */
static uint64_t scenario_bit(struct sbo_log *log, const char *name)
{
	unsigned int i;

	for (i = 0; i < SBO_LOG_MAX_SCENARIOS; i++) {
		if (sbo_text_lists(log->scenarios[i], name))
			return 1ULL << i;
	}
	i = __atomic_fetch_add(&log->nr_scenarios, 1, __ATOMIC_RELAXED);
	if (i >= SBO_LOG_MAX_SCENARIOS)
		return 0;
	sbo_text_copy(log->scenarios[i], name, SBO_LABEL_SIZE);
	return 1ULL << i;
}

void sbo_log_scenarios(const struct sbo_thread *thread)
{
	struct sbo_log *log = sbo_copy.runtime->log;
	struct sbo_event event = {};

	if (!log)
		return;
	for (unsigned int i = 0; i < SBO_MAX_RULES; i++) {
		if (thread->sample.holds & 1U << i)
			event.amount |= scenario_bit(log, thread->page->names.scenarios[i]);
	}
	add_event(thread, SBO_LOG_SCENARIO, &event);
}
