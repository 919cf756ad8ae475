/* SPDX-License-Identifier: MIT */
/* What is kept for the report. None of it exists unless SBO_REPORT is set. */
#ifndef SBO_LOG_H
#define SBO_LOG_H

#include <limits.h>

#include "runtime.h"

#define SBO_LOG_MAX_PROBLEMS 5
#define SBO_LOG_MAX_SCENARIOS 64

/**
 * struct sbo_tally - what one thread has done with one function
 * @calls: those that the slow path has come to know of
 * @switches: changes of running version
 * @timed: the sum of each version's timed calls
 */
struct sbo_tally {
	uint64_t calls;
	uint64_t switches;
	struct sbo_burst timed[];
};

enum sbo_event_type {
	SBO_LOG_UNFINISHED,
	SBO_LOG_CHOICE,
	SBO_LOG_SPEED,
	SBO_LOG_SCENARIO
};

/**
 * struct sbo_event - one of the report's events
 * @at_ns: when
 * @amount: a choice's speed, a sample's work, or the bits of sbo_log.scenarios that hold
 * @time_ns: a sample's time
 * @tid: the thread
 * @function: its id
 * @type: enum sbo_event_type; written last
 * @version: an index into the function's versions
 * @reason: enum sbo_reason
 */
struct sbo_event {
	uint64_t at_ns;
	uint64_t amount;
	uint64_t time_ns;
	uint32_t tid;
	uint32_t function;
	uint8_t type;
	uint8_t version;
	uint8_t reason;
};

struct sbo_ring {
	uint64_t nr_added;
	struct sbo_event events[SBO_REPORT_MAX_EVENTS];
};

struct sbo_problem {
	char setting[16];
	char value[112];
	char problem[128];
};

/**
 * struct sbo_log - the process's record
 * @pid: the process that read SBO_REPORT
 * @attached: the module has served some thread
 * @refused: the module has turned some thread away
 * @out_of_threads: some thread found no room
 * @latest_thread: the last to take up new settings, or NULL
 * @nr_problems: entries in @problems
 * @nr_scenarios: entries taken in @scenarios; may overshoot
 * @problems: those met at start-up
 * @scenarios: every name that has held, since rules can change before the report is written
 * @directory: the working directory at start-up, if @path is relative
 * @path: SBO_REPORT
 * @ring: empty again in a child of fork()
 */
struct sbo_log {
	long pid;
	bool attached;
	bool refused;
	bool out_of_threads;
	const struct sbo_thread *latest_thread;
	uint32_t nr_problems;
	uint32_t nr_scenarios;
	struct sbo_problem problems[SBO_LOG_MAX_PROBLEMS];
	char scenarios[SBO_LOG_MAX_SCENARIOS][SBO_LABEL_SIZE];
	char directory[PATH_MAX];
	char path[PATH_MAX + 1];
	struct sbo_ring *ring;
};

static inline struct sbo_tally *sbo_tally_of(const struct sbo_function *function,
					     unsigned int thread)
{
	const struct sbo_module *module = function->module;

	return (void *)(module->tallies + thread * module->tallies_size + function->tally_offset);
}

struct sbo_log *sbo_log_create(const char *path);
void sbo_write_report(const struct sbo_runtime *runtime);

/* These do nothing where there is no log. */
void sbo_log_problem(struct sbo_log *log, const char *setting, const char *value, const char *cause,
		     const char *outcome);
void sbo_log_choice(const struct sbo_thread *thread, const struct sbo_function *function,
		    const struct sbo_order *order, unsigned int speed_permille);
void sbo_log_speed(struct sbo_thread *thread, const struct sbo_function *function,
		   unsigned int version, const struct sbo_burst *burst);
void sbo_log_scenarios(const struct sbo_thread *thread);

#endif /* SBO_LOG_H */
