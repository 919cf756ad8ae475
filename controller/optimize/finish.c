// SPDX-License-Identifier: GPL-3.0-or-later
/* The final build, which is kept only once it has proved correct and faster. */
#include "common/cli.h"
#include "common/progress.h"
#include "session.h"

#define MAX_ATTEMPTS 4
/* An input is harmed if it is surely slower than plain, and by more than this. */
#define SLOWEST_ALLOWED 0.993
/* A disappointing result gets this many times the runs, as time allows, before it is believed. */
#define SHORT_SECOND_LOOK 2
#define LONG_SECOND_LOOK 3

enum outcome {
	OUTCOME_GOOD,
	/* These versions were blamed and rejected, so another attempt may do better. */
	OUTCOME_PIN_FAILED,
	OUTCOME_MIX_FAILED,
	OUTCOME_HARMS_AN_INPUT,
	OUTCOME_NO_GAIN,
};

static const char *const reasons[] = {
	[OUTCOME_PIN_FAILED] = "versions kept changing the program's output",
	[OUTCOME_MIX_FAILED] = "the program misbehaved when its versions were mixed",
	[OUTCOME_HARMS_AN_INPUT] = "the versions made some input slower",
	[OUTCOME_NO_GAIN] = "the versions made the whole program no faster",
};

/* Returns the names of the kept versions that this CPU runs. */
static GPtrArray *kept_names(const struct session *session)
{
	GPtrArray *names = g_ptr_array_new();
	const struct unit *unit;
	struct entry *entry;

	for_each_item(unit, session->units)
		for_each_item(entry, unit->lineup)
			if (recipe_isa(session->book, &entry->candidate->recipe) <=
				    session->book->isa &&
			    !g_ptr_array_find_with_equal_func(names, entry->name, g_str_equal,
							      NULL))
				g_ptr_array_add(names, entry->name);
	return names;
}

static bool check_pin(const struct session *session, const struct saved_build *build,
		      const char *name, GArray *failures, GError **error)
{
	for (unsigned int i = 0; i < session->training.inputs.all.len; i++) {
		struct run_result result;

		if (!session_run(session, build, name, i, &result, error))
			return false;
		if (result.outcome != RUN_OK) {
			failures_add(failures, name, i, result.problem);
			break;
		}
	}
	return true;
}

enum {
	TIMED_PLAIN,
	TIMED_FINAL,
	TIMED_CONTROL,
	NR_TIMED
};

static enum outcome weigh_verdict(const struct verdict *verdict, unsigned int nr_inputs)
{
	for (unsigned int i = 0; i < nr_inputs; i++) {
		struct ratio speedup = verdict->speedups[i];

		if (speedup.value < SLOWEST_ALLOWED && !ratio_is_tie(speedup, 0))
			return OUTCOME_HARMS_AN_INPUT;
	}
	return verdict->speedup.value > 1 && !ratio_is_tie(verdict->speedup, 0) &&
			       verdict->speedup.value > verdict->control.value ?
		       OUTCOME_GOOD :
		       OUTCOME_NO_GAIN;
}

/* Every timed run also has its output checked, with the program choosing for itself. */
static bool time_final(struct session *session, const struct saved_build *build,
		       unsigned int effort, enum outcome *outcome, GError **error)
{
	unsigned int nr_inputs = session->training.inputs.all.len;
	g_autofree struct ratio *speedups = g_new(struct ratio, nr_inputs);
	g_autofree struct ratio *controls = g_new(struct ratio, nr_inputs);
	const struct variant variants[NR_TIMED] = {
		[TIMED_PLAIN] = { "plain", session->plain, NULL },
		[TIMED_FINAL] = { "optimised", build, NULL },
		[TIMED_CONTROL] = { "plain", session->plain, NULL },
	};
	bool at_once = true;

	for (unsigned int i = 0; i < nr_inputs; i++) {
		struct timing_request request = {
			.baseline = &session->baselines[i],
			.variants = variants,
			.n_variants = NR_TIMED,
			.rounds = effort * schedule_final_repeats(&session->costs, i, nr_inputs),
			.mode = TIMING_FILL,
		};
		struct timing *timing = timing_measure(&request, error);

		if (!timing)
			return false;
		for (unsigned int v = 0; v < NR_TIMED; v++) {
			if (timing->variants[v].outcome == RUN_OK)
				continue;
			if (v != TIMED_FINAL)
				set_error(error, "%s", timing->variants[v].problem);
			*outcome = OUTCOME_MIX_FAILED;
			timing_free(timing);
			return v == TIMED_FINAL;
		}
		speedups[i] = timing_speedup(timing, TIMED_PLAIN, TIMED_FINAL);
		controls[i] = timing_speedup(timing, TIMED_PLAIN, TIMED_CONTROL);
		at_once &= timing->at_once;
		timing_free(timing);
	}
	g_free(session->verdict.speedups);
	session->verdict.speedup = ratio_geometric_mean(speedups, nr_inputs);
	session->verdict.control = ratio_geometric_mean(controls, nr_inputs);
	session->verdict.speedups = g_steal_pointer(&speedups);
	session->verdict.at_once = at_once;
	*outcome = weigh_verdict(&session->verdict, nr_inputs);
	return true;
}

static bool examine(struct session *session, const struct saved_build *build, GPtrArray *names,
		    enum outcome *outcome, GError **error)
{
	double timing = schedule_final_timing(&session->costs, session->training.inputs.all.len);
	g_autoptr(GArray) failures = failures_new();
	double started, took;
	unsigned int effort;
	const char *name;

	progress_step(names->len * session->costs.all_runs + timing,
		      "Checking the output of each version");
	for_each_item(name, names)
		if (!check_pin(session, build, name, failures, error))
			return false;
	if (failures->len) {
		*outcome = OUTCOME_PIN_FAILED;
		return blame(session, failures, error);
	}

	progress_step(timing, "Timing it against the plain build");
	started = session_seconds(session);
	if (!time_final(session, build, 1, outcome, error))
		return false;
	took = session_seconds(session) - started;
	if (*outcome != OUTCOME_HARMS_AN_INPUT && *outcome != OUTCOME_NO_GAIN)
		return true;
	effort = CLAMP(session_seconds_left(session) / took, SHORT_SECOND_LOOK, LONG_SECOND_LOOK);
	progress_step(effort * took, "Timing it more closely");
	return time_final(session, build, effort, outcome, error);
}

static bool attempt(struct session *session, GPtrArray *names, enum outcome *outcome,
		    GError **error)
{
	struct saved_build *build;
	bool examined;

	progress_step(schedule_finish(&session->costs, session->training.inputs.all.len),
		      "Building the optimised program");
	build = session_build(session, BUILD_FINAL, error);
	examined = build && session_text_size(session, build, &session->final_bytes, error) &&
		   examine(session, build, names, outcome, error);
	saved_build_free(build);
	return examined;
}

/* Sets why_plain unless the tree holds a good build. */
static bool find_good_build(struct session *session, GError **error)
{
	struct selection *terms = &session->terms;
	size_t last_bytes = 0;

	session->why_plain = "no version of any function is measurably faster";
	for (unsigned int i = 0; i < MAX_ATTEMPTS; i++) {
		size_t added_bytes = select_versions(session->units, terms);
		g_autoptr(GPtrArray) names = kept_names(session);
		bool abandoned = terms->cautious && groundwork_abandon(&session->groundwork);
		enum outcome outcome;

		groundwork_adopt(&session->groundwork, session->units, &terms->inputs->all);
		if (!names->len && !groundwork_exists(&session->groundwork))
			break;
		/* Caution that takes nothing away would only repeat the last attempt. */
		if (terms->cautious && !abandoned && added_bytes == last_bytes)
			break;
		last_bytes = added_bytes;
		if (!attempt(session, names, &outcome, error)) {
			if (!blame_groundwork(session, error))
				return false;
			last_bytes = 0;
			continue;
		}
		session->why_plain = reasons[outcome];
		if (outcome == OUTCOME_GOOD)
			break;
		terms->cautious |= outcome != OUTCOME_PIN_FAILED;
	}
	return true;
}

bool finish(struct session *session, GError **error)
{
	struct unit *unit;

	if (!find_good_build(session, error))
		return false;
	for_each_item(unit, session->units) {
		if (!unit->lineup->len)
			unit_leave_alone(unit, reason_for_no_versions(unit, &session->terms));
		else if (session->why_plain)
			unit_leave_alone(unit, session->why_plain);
	}
	if (session->why_plain) {
		groundwork_abandon(&session->groundwork);
		g_clear_pointer(&session->verdict.speedups, g_free);
		if (!project_restore(session->project, error))
			return false;
	}
	return write_plan_files(session, ".", session->why_plain ? BUILD_PLAIN : BUILD_FINAL,
				error);
}
