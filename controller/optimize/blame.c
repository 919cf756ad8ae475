// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * A pinned name moves many units at once. To find which of them broke a run, one more
 * build gives each suspect a name of its own.
 */
#include "common/cli.h"
#include "common/progress.h"
#include "session.h"

/* Each bucket costs a run. Past this many suspects, several share one and fall together. */
#define MAX_BUCKETS 32

static void failure_clear(void *failure)
{
	g_free(((struct failure *)failure)->problem);
}

GArray *failures_new(void)
{
	GArray *failures = g_array_new(false, false, sizeof(struct failure));

	g_array_set_clear_func(failures, failure_clear);
	return failures;
}

void failures_add(GArray *failures, const char *version, unsigned int input, char *problem)
{
	struct failure failure = { .input = input, .problem = problem };

	g_strlcpy(failure.version, version, sizeof(failure.version));
	g_array_append_val(failures, failure);
}

static char *suspect_name(unsigned int failure, unsigned int bucket)
{
	return g_strdup_printf("f%u-%u", failure, bucket);
}

/* Keeps only the versions that were in a failing run. Returns the number of buckets. */
static unsigned int isolate(GPtrArray *units, const GArray *failures)
{
	unsigned int nr_suspects = 0;
	struct unit *unit;

	for_each_item(unit, units) {
		for (unsigned int i = unit->lineup->len; i--;) {
			struct entry *entry = unit->lineup->pdata[i];
			g_autofree char *name = NULL;

			for (unsigned int f = 0; f < failures->len; f++)
				if (g_str_equal(entry->name,
						g_array_index(failures, struct failure, f).version))
					name = suspect_name(f, nr_suspects % MAX_BUCKETS);
			if (name)
				g_strlcpy(entry->name, name, sizeof(entry->name));
			else
				g_ptr_array_remove_index(unit->lineup, i);
		}
		nr_suspects += unit->lineup->len > 0;
	}
	return MIN(nr_suspects, MAX_BUCKETS);
}

static void drop(struct session *session, const char *name, const struct failure *failure)
{
	struct unit *unit;

	for_each_item(unit, session->units) {
		const struct entry *entry = unit_entry_named(unit, name);
		struct dropped *dropped;

		if (!entry)
			continue;
		unit_reject(unit, entry->candidate);
		dropped = g_new(struct dropped, 1);
		*dropped = (struct dropped){
			.unit = unit,
			.version = recipe_name(session->book, &entry->candidate->recipe),
			.input = session->baselines[failure->input].input,
			.problem = g_strdup(failure->problem),
		};
		g_ptr_array_add(session->dropped, dropped);
	}
}

struct inquiry {
	struct session *session;
	/* NULL if there is only one suspect, or no time to tell them apart. */
	struct saved_build *build;
	unsigned int nr_buckets;
	bool convicted[MAX_BUCKETS];
};

/* Tries the buckets that have, or have not, broken a run before. Sets @found if one does. */
static bool try_buckets(struct inquiry *inquiry, const struct failure *failure, unsigned int number,
			bool convicted, bool *found, GError **error)
{
	for (unsigned int bucket = 0; bucket < inquiry->nr_buckets; bucket++) {
		g_autofree char *name = suspect_name(number, bucket);
		struct run_result result;

		if (inquiry->convicted[bucket] != convicted)
			continue;
		if (!session_run(inquiry->session, inquiry->build, name, failure->input, &result,
				 error))
			return false;
		if (result.outcome != RUN_OK) {
			drop(inquiry->session, name, failure);
			inquiry->convicted[bucket] = true;
			*found = true;
		}
		run_result_clear(&result);
	}
	return true;
}

static bool solve(struct inquiry *inquiry, const struct failure *failure, unsigned int number,
		  GError **error)
{
	bool found = false;

	/* One fault in the source usually shows in many versions, so look there first. */
	if (inquiry->build && !try_buckets(inquiry, failure, number, true, &found, error))
		return false;
	if (inquiry->build && !found &&
	    !try_buckets(inquiry, failure, number, false, &found, error))
		return false;
	for (unsigned int bucket = 0; !found && bucket < inquiry->nr_buckets; bucket++) {
		g_autofree char *name = suspect_name(number, bucket);

		drop(inquiry->session, name, failure);
	}
	return true;
}

bool blame(struct session *session, const GArray *failures, GError **error)
{
	struct inquiry inquiry = { session, .nr_buckets = isolate(session->units, failures) };
	bool solved = true;

	if (inquiry.nr_buckets > 1 && session_seconds_left(session) > session->costs.build) {
		progress_step(session_seconds_left(session),
			      "A version misbehaved: finding the function at fault");
		inquiry.build = session_build(session, BUILD_SEARCH, error);
		if (!inquiry.build)
			return false;
	}
	for (unsigned int i = 0; solved && i < failures->len; i++)
		solved = solve(&inquiry, &g_array_index(failures, struct failure, i), i, error);
	saved_build_free(inquiry.build);
	return solved;
}

/* A profile may expose undefined behaviour, or a warning under -Werror. */
bool blame_groundwork(struct session *session, GError **error)
{
	if ((*error)->domain != SBOCTL_ERROR || !groundwork_abandon(&session->groundwork))
		return false;
	progress_end();
	cli_warn("going on without a profile outside versions, because %s", (*error)->message);
	g_clear_error(error);
	return true;
}
