// SPDX-License-Identifier: MIT
/* The report, as <sbo/report.h> describes it. Other threads may still be running. */
#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <sbo/parse.h>

#include "log.h"
#include "text.h"
#include "writer.h"

#define KEY(name) "\"" SBO_KEY_##name "\":"
#define NEXT(name) "," KEY(name)

/**
 * struct summary - a function over all threads
 * @busiest: the thread that called it most, or NULL if none did
 * @order: that thread's, or else the one behind the cell
 * @switches: of all threads
 */
struct summary {
	const struct sbo_thread *busiest;
	const struct sbo_order *order;
	uint64_t switches;
};

const char *sbo_reason_name(enum sbo_reason reason)
{
	static const char names[][sizeof("remembered")] = { SBO_REASON_NAMES };

	return names[reason];
}

static unsigned int threads_of(const struct sbo_function *function)
{
	return lesser(sbo_copy.runtime->nr_threads, function->module->max_threads);
}

static void summarise(const struct sbo_function *function, struct summary *summary)
{
	uint64_t most_calls = 0;

	*summary = (struct summary){ .order = &function->fixed };
	for (unsigned int i = 0; i < threads_of(function); i++) {
		uint64_t calls = sbo_tally_of(function, i)->calls;
		const struct sbo_function_state *state = sbo_state_of(function, i);

		summary->switches += sbo_tally_of(function->leader, i)->switches;
		if (calls)
			calls += excess(state->granted, clamp(state->slot.countdown, 0, INT32_MAX));
		if (calls > most_calls) {
			most_calls = calls;
			summary->busiest = &sbo_copy.runtime->threads[i];
			summary->order = &state->order;
		}
	}
}

/* Of the records of one inline function, the one that was called stands for all; or the first. */
static bool is_duplicate(const struct sbo_function *function)
{
	const struct sbo_record *record = function->menu.record;
	const struct sbo_module *module = function->module;
	struct summary summary;

	for (unsigned int i = 0; i < module->nr_functions; i++) {
		const struct sbo_function *other = &module->functions[i];
		const struct sbo_record *twin = other->menu.record;

		if (!twin || !(twin->flags & SBO_RECORD_COMDAT) ||
		    strcmp(sbo_record_string(twin, twin->symbol),
			   sbo_record_string(record, record->symbol)) != 0)
			continue;
		summarise(other, &summary);
		if (other < function || summary.busiest)
			return true;
	}
	return false;
}

static const char *version_name(const struct sbo_record *record, unsigned int version)
{
	return sbo_record_string(record, record->versions[version].name);
}

static void write_version(struct sbo_writer *writer, const struct sbo_function *function,
			  const struct sbo_thread *busiest, unsigned int version)
{
	uint64_t speed = busiest ? sbo_measured_speed(function, busiest, version) : 0;
	struct sbo_burst total = {};

	for (unsigned int i = 0; i < threads_of(function); i++) {
		const struct sbo_burst *timed = &sbo_tally_of(function, i)->timed[version];

		total.calls += timed->calls;
		total.work += timed->work;
		total.time_ns += timed->time_ns;
	}
	/* clang-format off */
	sbo_write(writer, ";\n {" KEY(NAME) "$" NEXT(USABLE) "?" NEXT(SPEED) "#" NEXT(CALLS) "#"
		  NEXT(WORK) "#" NEXT(TIME) "#}",
		  version_name(function->menu.record, version),
		  function->menu.usable >> version & 1, speed, total.calls, total.work,
		  total.time_ns);
	/* clang-format on */
}

/* Returns whether the function lacks the pinned version. */
static bool write_function(struct sbo_writer *writer, const struct sbo_function *function)
{
	const struct sbo_record *record = function->menu.record;
	struct summary summary;

	summarise(function, &summary);
	if (!summary.busiest && record->flags & SBO_RECORD_COMDAT && is_duplicate(function))
		return false;
	/* clang-format off */
	sbo_write(writer, ";\n{" KEY(ID) "#" NEXT(NAME) "$" NEXT(SYMBOL) "$" NEXT(FILE) "$"
		  NEXT(PLAN_INDEX) "#" NEXT(START) "$" NEXT(VERSION) "$" NEXT(REASON) "$"
		  NEXT(SWITCHES) "#",
		  (uint64_t)function->id, sbo_record_string(record, record->name),
		  sbo_record_string(record, record->symbol),
		  sbo_record_string(record, record->file), (uint64_t)record->plan_index,
		  version_name(record, function->menu.start),
		  version_name(record, summary.order->choice),
		  sbo_reason_name(summary.order->reason), summary.switches);
	/* clang-format on */
	if (function->state_offset)
		sbo_write(writer, NEXT(CALLED) "?", !!summary.busiest);
	sbo_write(writer, NEXT(VERSIONS) "[");
	for (unsigned int i = 0; i < record->nr_versions; i++)
		write_version(writer, function, summary.busiest, i);
	sbo_write(writer, "]}");
	return summary.order->reason == SBO_REASON_MISSING;
}

static void write_problem(struct sbo_writer *writer, const char *setting, const char *value,
			  const char *problem)
{
	sbo_write(writer, ";\n{" KEY(SETTING) "$" NEXT(VALUE) "$" NEXT(PROBLEM) "$}", setting,
		  value, problem);
}

static void write_event(struct sbo_writer *writer, const struct sbo_log *log,
			const struct sbo_event *event)
{
	if (event->type == SBO_LOG_UNFINISHED)
		return;
	sbo_write(writer, ";\n{" KEY(AT) "#" NEXT(THREAD) "#" NEXT(TYPE), event->at_ns,
		  (uint64_t)event->tid);
	if (event->type == SBO_LOG_SCENARIO) {
		sbo_write(writer, "\"" SBO_EVENT_SCENARIO "\"" NEXT(SCENARIOS) "[");
		for (unsigned int i = 0; i < SBO_LOG_MAX_SCENARIOS; i++) {
			if (event->amount >> i & 1)
				sbo_write(writer, ";$", log->scenarios[i]);
		}
		sbo_write(writer, "]}");
		return;
	}
	sbo_write(writer, "$" NEXT(FUNCTION) "#" NEXT(VERSION) "#",
		  event->type == SBO_LOG_CHOICE ? SBO_EVENT_CHOICE : SBO_EVENT_SPEED,
		  (uint64_t)event->function, (uint64_t)event->version);
	if (event->type == SBO_LOG_CHOICE)
		sbo_write(writer, NEXT(REASON) "$" NEXT(SPEED) "#}", sbo_reason_name(event->reason),
			  event->amount);
	else
		sbo_write(writer, NEXT(WORK) "#" NEXT(TIME) "#}", event->amount, event->time_ns);
}

static void write_events(struct sbo_writer *writer, const struct sbo_log *log)
{
	uint64_t end = __atomic_load_n(&log->ring->nr_added, __ATOMIC_ACQUIRE);
	uint64_t dropped = excess(end, SBO_REPORT_MAX_EVENTS);

	sbo_write(writer, "]" NEXT(EVENTS_DROPPED) "#" NEXT(EVENTS) "[", dropped);
	for (uint64_t i = dropped; i < end; i++)
		write_event(writer, log, &log->ring->events[i % SBO_REPORT_MAX_EVENTS]);
	sbo_write(writer, "]}\n");
}

static const char *score_name(const struct sbo_runtime *runtime)
{
	for (unsigned int i = 0; i < runtime->nr_threads; i++) {
		if (runtime->threads[i].oaaao.score == SBO_SCORE_ID_INSTRUCTIONS)
			return "instructions";
	}
	return "work";
}

static void write_all(struct sbo_writer *writer, const struct sbo_runtime *runtime, long pid)
{
	const struct sbo_log *log = runtime->log;
	const struct sbo_thread *latest = log->latest_thread;
	const struct sbo_settings *settings = latest ? &latest->settings : &runtime->settings;
	char policy[sizeof("pin:") + SBO_LABEL_SIZE], *end;
	bool missing = false;

	end = sbo_text_copy(policy,
			    latest && latest->policy == SBO_POLICY_ID_CUSTOM ?
				    "custom" :
				    sbo_policy_name(settings->policy),
			    sizeof(policy));
	if (settings->policy == SBO_POLICY_ID_PIN) {
		*end++ = ':';
		sbo_text_copy(end, settings->version, SBO_LABEL_SIZE);
	}
	/* clang-format off */
	sbo_write(writer, "{" KEY(FORMAT) "#" NEXT(PID) "#" NEXT(PROGRAM) "$" NEXT(ENGINE) "$"
		  NEXT(POLICY) "$" NEXT(T1) "#" NEXT(T2) "#" NEXT(SCORE) "$" NEXT(ISA) "$"
		  NEXT(DURATION) "#" NEXT(FUNCTIONS) "[",
		  (uint64_t)SBO_REPORT_FORMAT, pid, program_invocation_short_name ?: "",
		  log->attached ? "kmod" : "self", policy, settings->t1_ns, settings->t2_ns,
		  score_name(runtime), sbo_isa_name(runtime->isa), sbo_clock_now(&runtime->clock));
	/* clang-format on */
	for (const struct sbo_module *module = runtime->retired; module; module = module->next) {
		for (unsigned int i = 0; i < module->nr_functions; i++) {
			if (module->functions[i].menu.record)
				missing |= write_function(writer, &module->functions[i]);
		}
	}

	sbo_write(writer, "]" NEXT(PROBLEMS) "[");
	for (unsigned int i = 0; i < log->nr_problems; i++)
		write_problem(writer, log->problems[i].setting, log->problems[i].value,
			      log->problems[i].problem);
	if (missing)
		write_problem(writer, SBO_ENV_POLICY, policy,
			      "a function lacks this version, or the CPU cannot run it; base ran");
	if (log->refused)
		write_problem(writer, SBO_DEVICE_PATH, "",
			      "too many threads are attached; some used the self engine");
	if (log->out_of_threads)
		write_problem(writer, "threads", "", "too many at once; some made no trials");
	write_events(writer, log);
}

void sbo_write_report(const struct sbo_runtime *runtime)
{
	const struct sbo_log *log = runtime->log;
	long pid = syscall(SYS_getpid);
	struct sbo_writer writer;

	/* A child of fork() would overwrite its parent's report. */
	if (pid != log->pid && !strstr(log->path, "%p"))
		return;
	if (!sbo_writer_open(&writer, log->directory, log->path, pid))
		return;
	write_all(&writer, runtime, pid);
	sbo_writer_close(&writer);
}
