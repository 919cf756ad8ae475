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

static bool build_and_measure(struct session *session, struct allowance allowance,
			      unsigned int width, double instructions, GArray *failures,
			      GError **error)
{
	const struct input_groups *inputs = &session->training.inputs;
	g_autofree unsigned int *repeats = g_new(unsigned int, inputs->all.len);
	double started = session_seconds(session);
	unsigned int number = session->nr_rounds + 1;
	struct saved_build *build;
	double build_seconds;
	bool measured;

	progress_step(MAX(session_seconds_left(session), allowance.seconds),
		      "Round %u: building up to %u versions of each hot function", number, width);
	build = session_build(session, BUILD_SEARCH, error);
	if (!build)
		return false;
	build_seconds = session_seconds(session) - started;
	schedule_learn_build(&session->costs, instructions, build_seconds);

	schedule_runs(&session->costs, inputs, session->units, width + 1,
		      allowance.seconds - build_seconds, repeats);
	progress_step(MAX(session_seconds_left(session), allowance.seconds - build_seconds),
		      "Round %u: timing them", number);
	measured = measure_round(session, build, width, repeats, failures, error);
	saved_build_free(build);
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
		struct unit *unit;
		unsigned int width;

		if (!allowance.seconds)
			break;
		for_each_item(unit, session->units)
			propose(unit, session->book, inputs);
		instructions =
			trim_lineups(session->units, allowance.width, allowance.instructions);
		width = name_lineups(session->units);
		if (!width)
			break;

		if (!build_and_measure(session, allowance, width, instructions, failures, error))
			return false;
		progress = judge_all(session);
		if (failures->len && !blame(session, failures, error))
			return false;
		/* The first round has tried no tweak, and a failure hid whole versions. */
		if (progress < MIN_PROGRESS && session->nr_rounds > 1 && !failures->len)
			break;
	}
	return true;
}
