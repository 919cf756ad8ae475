// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * A round is one build in which every unit has several versions, under names that all
 * units share. Pinning each name in turn thus tries a different recipe in every unit at
 * once, and the samples tell the units apart.
 */
#include "common/progress.h"
#include "session.h"
#include "tournament.h"

#define MAX_ROUNDS 8
/* The search ends after a round that saves less than this fraction of the run. */
#define MIN_PROGRESS 0.004

/* Returns the most versions that any unit has, or 0 if none has anything new to try. */
static unsigned int name_lineups(GPtrArray *units)
{
	unsigned int width = 0;
	struct unit *unit;

	for_each_item(unit, units) {
		for (unsigned int i = 0; i < unit->lineup->len; i++) {
			struct entry *entry = unit->lineup->pdata[i];

			g_snprintf(entry->name, sizeof(entry->name), TRIAL_NAME, i + 1);
			if (entry->candidate != unit->best)
				width = MAX(width, i + 1);
		}
	}
	return width;
}

static double judge_all(struct session *session)
{
	double progress = 0;
	struct unit *unit;

	for_each_item(unit, session->units)
		progress += judge(unit, &session->training.inputs, session->nr_rounds);
	if (session->options->verbose)
		print_round(session);
	session->nr_rounds++;
	return progress;
}

/*
 * Once one round has built, the project is not at fault: some tweak has found a bug in the
 * compiler, or tripped a limit such as -Werror=stack-usage. What is known so far still holds.
 */
static bool survive_failed_build(const struct session *session, GError **error)
{
	if (!session->nr_rounds || (*error)->domain != SBOCTL_ERROR)
		return false;
	progress_end();
	cli_warn("the search ends early, because %s", (*error)->message);
	g_clear_error(error);
	return true;
}

static bool retry_without_groundwork(struct session *session, GError **error)
{
	const struct entry *entry;
	struct unit *unit;

	if (session->nr_rounds || !blame_groundwork(session, error))
		return false;
	for_each_item(unit, session->units) {
		g_ptr_array_set_size(unit_base(unit)->rounds, 0);
		for_each_item(entry, unit->lineup)
			g_ptr_array_set_size(entry->candidate->rounds, 0);
	}
	return true;
}

static struct saved_build *build_round(struct session *session, struct allowance *allowance,
				       double instructions, GError **error)
{
	double seconds = session_seconds(session);
	struct saved_build *build;

	progress_step(MAX(session_seconds_left(session), allowance->seconds),
		      "Round %u: building up to %u versions of each hot function",
		      session->nr_rounds + 1, allowance->width);
	build = session_build(session, BUILD_SEARCH, error);
	seconds = session_seconds(session) - seconds;
	schedule_learn_build(&session->costs, instructions, seconds);
	allowance->seconds -= seconds;
	return build;
}

static bool time_round(struct session *session, const struct saved_build *build,
		       struct allowance allowance, GArray *failures, GError **error)
{
	const struct input_groups *inputs = &session->training.inputs;
	unsigned int *repeats = g_new(unsigned int, inputs->all.len);
	bool measured;

	allowance.seconds = schedule_timing(&session->costs, inputs, session->nr_rounds, allowance,
					    session_seconds_left(session));
	schedule_runs(&session->costs, inputs, session->units, allowance.width + 1,
		      allowance.seconds, repeats);
	progress_step(MAX(session_seconds_left(session), allowance.seconds),
		      "Round %u: timing them", session->nr_rounds + 1);
	measured = measure_round(session, build, allowance.width, repeats, failures, error);
	g_free(repeats);
	return measured;
}

bool search(struct session *session, GError **error)
{
	const struct input_groups *inputs = &session->training.inputs;

	while (session->nr_rounds < MAX_ROUNDS) {
		struct allowance allowance = schedule_round(
			&session->costs, inputs, session->nr_rounds, session_seconds_left(session));
		g_autoptr(GArray) failures = failures_new();
		double instructions, progress;
		struct saved_build *build;
		struct unit *unit;
		bool timed;

		if (!allowance.seconds)
			break;
		for_each_item(unit, session->units)
			propose(unit, session->book, inputs);
		instructions =
			trim_lineups(session->units, allowance.width, allowance.instructions);
		allowance.width = name_lineups(session->units);
		if (!allowance.width)
			break;

		build = build_round(session, &allowance, instructions, error);
		timed = build && time_round(session, build, allowance, failures, error);
		saved_build_free(build);
		if (!timed && retry_without_groundwork(session, error))
			continue;
		if (!timed)
			return !build && survive_failed_build(session, error);
		progress = judge_all(session);
		if (failures->len && !blame(session, failures, error))
			return false;
		/* The first round has tried hardly a tweak, and a failure hid whole versions. */
		if (progress < MIN_PROGRESS && session->nr_rounds > 1 && !failures->len)
			break;
	}
	return true;
}
