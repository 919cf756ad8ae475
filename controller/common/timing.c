// SPDX-License-Identifier: GPL-3.0-or-later
#include <sys/resource.h>
#include <unistd.h>

#include "cpu.h"
#include "launch.h"
#include "timing.h"

/* More than this at once would measure the caches and the scheduler, not the program. */
#define MAX_AT_ONCE 64
#define MEMORY_SHARE 0.5

/* One variant's part in the round in hand. */
struct lane {
	unsigned int serial;
	unsigned int runs;
	double seconds;
	bool suspect; /* it went wrong in company */
};

struct session {
	const struct timing_request *request;
	struct timing *timing;
	struct lane *lanes;
	struct process **processes;
	unsigned int next_serial;
	int cpu;
};

static bool is_in(const struct session *session, unsigned int variant)
{
	return session->timing->variants[variant].outcome == RUN_OK;
}

static char **next_env(struct session *session, unsigned int variant)
{
	const struct timing_request *request = session->request;
	unsigned int serial = session->next_serial++;

	session->lanes[variant].serial = serial;
	return request->run_env ? request->run_env(variant, serial, request->data) : NULL;
}

static void count_run(struct session *session, unsigned int variant,
		      const struct run_result *result)
{
	const struct timing_request *request = session->request;
	struct lane *lane = &session->lanes[variant];

	lane->runs++;
	lane->seconds += session->timing->wall_clock ? result->wall_seconds : result->cpu_seconds;
	session->timing->variants[variant].runs++;
	if (request->run_done)
		request->run_done(variant, lane->serial, result, request->data);
}

/* Runs @variant with nothing beside it, and puts it out if that goes wrong. */
static bool run_alone(struct session *session, unsigned int variant, bool counts, GError **error)
{
	const struct timing_request *request = session->request;
	struct variant_timing *timing = &session->timing->variants[variant];
	g_auto(GStrv) env = next_env(session, variant);
	struct run_result result;

	if (!launch_confirmed(request->baseline, &request->variants[variant], env, &result, error))
		return false;
	if (result.outcome != RUN_OK) {
		timing->outcome = result.outcome;
		timing->problem = result.problem;
		g_clear_pointer(&timing->seconds, g_free);
	} else if (counts) {
		count_run(session, variant, &result);
	}
	return true;
}

/* Each pair of rounds runs forwards and then backwards, which cancels a steady drift. */
static unsigned int variant_at(const struct session *session, unsigned int round,
			       unsigned int position)
{
	unsigned int n = session->request->n_variants;

	return ((round % 2 ? n - 1 - position : position) + round / 2) % n;
}

static bool run_in_turn(struct session *session, unsigned int round, GError **error)
{
	for (unsigned int i = 0; i < session->request->n_variants; i++) {
		unsigned int variant = variant_at(session, round, i);

		if (is_in(session, variant) && !run_alone(session, variant, true, error))
			return false;
	}
	return true;
}

static bool start_in_company(struct session *session, unsigned int variant, GError **error)
{
	const struct timing_request *request = session->request;
	g_auto(GStrv) env = next_env(session, variant);
	struct launch launch = { .env = env, .sharers = request->n_variants, .cpu = session->cpu };

	session->processes[variant] =
		launch_start(request->baseline, &request->variants[variant], &launch, error);
	return session->processes[variant];
}

static bool finish_in_company(struct session *session, unsigned int variant, GError **error)
{
	const struct timing_request *request = session->request;

	auto_process struct process *process = g_steal_pointer(&session->processes[variant]);
	struct run_result result;

	if (!launch_judge(request->baseline, &request->variants[variant], process, &result, error))
		return false;
	if (result.outcome == RUN_OK)
		count_run(session, variant, &result);
	else
		session->lanes[variant].suspect = true;
	run_result_clear(&result);
	return true;
}

static bool awaits_first_run(const struct session *session)
{
	for (unsigned int i = 0; i < session->request->n_variants; i++) {
		if (session->processes[i] && !session->lanes[i].runs)
			return true;
	}
	return false;
}

static bool race(struct session *session, unsigned int round, GError **error)
{
	const struct timing_request *request = session->request;

	for (unsigned int i = 0; i < request->n_variants; i++) {
		unsigned int variant = variant_at(session, round, i);

		if (is_in(session, variant) && !start_in_company(session, variant, error))
			return false;
	}
	while (awaits_first_run(session)) {
		int ended = process_wait_any(session->processes, request->n_variants, error);

		if (ended < 0 || !finish_in_company(session, ended, error))
			return false;
		if (request->mode == TIMING_FILL && !session->lanes[ended].suspect &&
		    awaits_first_run(session) && !start_in_company(session, ended, error))
			return false;
	}
	return true;
}

/* Clears timing->at_once if a variant goes wrong only in company. */
static bool run_at_once(struct session *session, unsigned int round, GError **error)
{
	unsigned int n = session->request->n_variants;
	bool raced = race(session, round, error);

	for (unsigned int i = 0; i < n; i++)
		g_clear_pointer(&session->processes[i], process_free);
	if (!raced)
		return false;
	for (unsigned int i = 0; i < n; i++) {
		if (!session->lanes[i].suspect)
			continue;
		if (!run_alone(session, i, false, error))
			return false;
		if (is_in(session, i))
			session->timing->at_once = false;
	}
	return true;
}

static bool run_round(struct session *session, unsigned int round, GError **error)
{
	struct timing *timing = session->timing;
	size_t lanes_size = timing->n_variants * sizeof(*session->lanes);

	memset(session->lanes, 0, lanes_size);
	if (timing->at_once && !run_at_once(session, round, error))
		return false;
	if (!timing->at_once) {
		memset(session->lanes, 0, lanes_size);
		if (!run_in_turn(session, round, error))
			return false;
	}
	for (unsigned int i = 0; i < timing->n_variants; i++) {
		if (is_in(session, i))
			timing->variants[i].seconds[round] =
				session->lanes[i].seconds / session->lanes[i].runs;
	}
	return true;
}

static bool can_run_at_once(const struct timing_request *request)
{
	const struct baseline *baseline = request->baseline;
	double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);

	return !request->in_turn && !baseline->parallel && !baseline->writes_files &&
	       request->n_variants <= MAX_AT_ONCE &&
	       request->n_variants * baseline->peak_bytes < MEMORY_SHARE * memory;
}

struct timing *timing_measure(const struct timing_request *request, GError **error)
{
	unsigned int n = request->n_variants;
	struct timing *timing = g_malloc0(sizeof(*timing) + n * sizeof(*timing->variants));
	g_autofree struct lane *lanes = g_new0(struct lane, n);
	g_autofree struct process **processes = g_new0(struct process *, n);
	g_autoptr(GTimer) timer = g_timer_new();
	struct session session = {
		.request = request,
		.timing = timing,
		.lanes = lanes,
		.processes = processes,
	};

	timing->n_variants = n;
	timing->rounds = request->rounds;
	timing->at_once = can_run_at_once(request);
	timing->wall_clock = request->baseline->parallel;
	for (unsigned int i = 0; i < n; i++)
		timing->variants[i].seconds = g_new0(double, request->rounds);
	if (timing->at_once)
		session.cpu = cpu_least_busy();

	for (unsigned int round = 0; round < timing->rounds; round++) {
		if (!run_round(&session, round, error)) {
			timing_free(timing);
			return NULL;
		}
		timing->elapsed = g_timer_elapsed(timer, NULL);
		if (request->seconds &&
		    timing->elapsed * (round + 2) / (round + 1) > request->seconds)
			timing->rounds = round + 1;
	}
	return timing;
}

void timing_free(struct timing *timing)
{
	for (unsigned int i = 0; timing && i < timing->n_variants; i++) {
		g_free(timing->variants[i].problem);
		g_free(timing->variants[i].seconds);
	}
	g_free(timing);
}

struct ratio timing_speedup(const struct timing *timing, unsigned int reference,
			    unsigned int variant)
{
	return ratio_of_pairs(timing->variants[reference].seconds,
			      timing->variants[variant].seconds, timing->rounds);
}
