/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One run of sboctl optimize, and the steps that it takes. */
#ifndef SBOCTL_OPTIMIZE_SESSION_H
#define SBOCTL_OPTIMIZE_SESSION_H

#include "common/timing.h"
#include "groundwork.h"
#include "schedule.h"
#include "selection.h"
#include "training.h"

#ifdef __aarch64__
#define THIS_MACHINE "aarch64"
#else
#define THIS_MACHINE "x86_64"
#endif

#define PLAN_NAME "sbo.plan"
#define PROFILE_NAME "sbo.profile"
/* The versions in a search build, from 1. */
#define TRIAL_NAME "t%u"

/* For a build that goes wrong although it has the user's own flags. */
#define BUILD_DEPENDENT_ADVICE                                                             \
	"The result depends on how the program is laid out in memory. Look for undefined " \
	"behaviour with -fsanitize=address,undefined, or use --filter if the change is harmless."

struct optimize_options {
	struct workload workload;
	double budget_seconds;
	/* A folder, or NULL. */
	char *presets;
	/* --versions was given, so nothing else is to be tried. */
	bool only_versions;
	gboolean relaxed_fp;
	gboolean verbose;
	gboolean json;
};

/* A version that misbehaved, and so was taken out. */
struct dropped {
	const struct unit *unit;
	char *version;
	const char *input;
	char *problem;
};

/**
 * struct verdict - the final build against the plain one
 * @speedups: for each input
 * @speedup: their geometric mean
 * @control: the same for the plain build against itself
 * @at_once: every input's builds were timed side by side on one CPU
 */
struct verdict {
	struct ratio *speedups;
	struct ratio speedup;
	struct ratio control;
	bool at_once;
};

/**
 * struct session - all that is known so far
 * @options: the command line
 * @book: the presets
 * @project: the user's tree
 * @folder: holds this run's files, and is removed at its end
 * @started: on the monotonic clock, in microseconds
 * @costs: how long things take here
 * @plain: the plain build
 * @baselines: for each input, its run in @plain
 * @terms: on which versions are kept
 * @training: the counts
 * @units: struct unit; each one's index is its position in a search plan, less one
 * @groundwork: what is done for the code outside them
 * @tick_only: the program does not stand fast sampling
 * @dropped: struct dropped
 * @nr_builds: how many were made
 * @nr_rounds: how many of those were rounds of the search
 * @binaries: the set of the project's executables and libraries that the runs use
 * @final_bytes: their code in the final build
 * @verdict: valid if it has speedups
 * @why_plain: why the plan is empty, or NULL
 */
struct session {
	const struct optimize_options *options;
	const struct cookbook *book;
	struct project *project;
	char *folder;
	gint64 started;
	struct costs costs;
	struct saved_build *plain;
	struct baseline *baselines;
	struct selection terms;
	struct training training;
	GPtrArray *units;
	struct groundwork groundwork;
	bool tick_only;
	GPtrArray *dropped;
	unsigned int nr_builds;
	unsigned int nr_rounds;
	GHashTable *binaries;
	size_t final_bytes;
	struct verdict verdict;
	const char *why_plain;
};

/* session.c */
bool session_open(struct session *session, GError **error);
void session_close(struct session *session);
double session_seconds(const struct session *session);
/* What is left of the budget; negative once it is overrun. */
double session_seconds_left(const struct session *session);

enum build_kind {
	BUILD_PLAIN,
	BUILD_COUNT,
	/* These follow the units' lineups. */
	BUILD_SEARCH,
	BUILD_FINAL,
};

/* Builds the project and saves the result, in place of the last of that kind. */
struct saved_build *session_build(struct session *session, enum build_kind kind, GError **error);
/* Runs @build on one input, with @version pinned unless it is NULL. */
bool session_run(const struct session *session, const struct saved_build *build,
		 const char *version, unsigned int input, struct run_result *result,
		 GError **error);
/* The code in those of the files of @build that the runs use. */
bool session_text_size(const struct session *session, const struct saved_build *build,
		       size_t *bytes, GError **error);
char *pin_setting(const char *version);

/* survey.c: makes the plain and the counting build, and chooses the units. */
bool survey(struct session *session, GError **error);

/* search.c: plays rounds until they stop paying or the time is up. */
bool search(struct session *session, GError **error);

/* A version name which, when pinned, made a run go wrong. */
struct failure {
	char version[SBO_NAME_SIZE];
	unsigned int input;
	char *problem;
};

/* blame.c: an array of struct failure, and a way to add to it that takes @problem. */
GArray *failures_new(void);
void failures_add(GArray *failures, const char *version, unsigned int input, char *problem);
/* Finds the units at fault, if there is time, and rejects their versions. Spoils the lineups. */
bool blame(struct session *session, const GArray *failures, GError **error);
/* Clears @error and returns true if there was groundwork to give up. */
bool blame_groundwork(struct session *session, GError **error);

/* measure.c: observes the lineups in a search build, and adds any failures. */
bool measure_round(struct session *session, const struct saved_build *build, unsigned int width,
		   const unsigned int *repeats, GArray *failures, GError **error);

/* finish.c: leaves a checked and faster build in place, or else the plain one. */
bool finish(struct session *session, GError **error);

/* plan_files.c: writes the lineups as a plan in @folder, with its profile file. */
bool write_plan_files(const struct session *session, const char *folder, enum build_kind kind,
		      GError **error);
/* @file as a plan spells it: a pointer into @file, or NULL for NULL. */
const char *plan_file_name(const char *file);

/* summary.c */
void print_round(const struct session *session);
void print_summary(const struct session *session);

#endif /* SBOCTL_OPTIMIZE_SESSION_H */
