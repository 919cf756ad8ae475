/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Units, which are what the search tunes, and what it has learned about each. */
#ifndef SBOCTL_OPTIMIZE_UNIT_H
#define SBOCTL_OPTIMIZE_UNIT_H

#include <sbo/record.h>

#include "graph.h"
#include "recipe.h"

/**
 * struct observation - a candidate's time on one input in one round
 * @share: as a fraction of the whole run's time under base
 * @variance: of @share, from the number of samples
 * @effort: the runs behind it; 0 if the round left this input out
 */
struct observation {
	double share;
	double variance;
	double effort;
};

/**
 * struct candidate - a recipe as applied to one unit
 * @recipe: how it is compiled
 * @parent: the candidate that it differs from by one tweak, or NULL
 * @rounds: for each round, NULL or a struct observation for each input
 * @bytes: its machine code
 * @rejected: it changed the output, or the compiler would not make it
 */
struct candidate {
	struct recipe recipe;
	const struct candidate *parent;
	GPtrArray *rounds;
	size_t bytes;
	bool rejected;
};

/* A candidate's place in a build. */
struct entry {
	struct candidate *candidate;
	char name[SBO_NAME_SIZE];
	/* Its speed over base, or 0. */
	double gain;
};

/**
 * struct unit - a function with a trampoline, and the callees that its versions copy
 * @root: that function
 * @name: its name as the source spells it, once a record has told
 * @callees: struct function
 * @share: the fraction of the run that it takes; estimated at first, then measured
 * @size: GCC's estimate of the instructions in one version
 * @rate: calls through its trampoline per nanosecond of the run
 * @fixed: its calls are too short to time
 * @adapts: it is timed and called often, so the program can mend a bad start
 * @alone: why it is out of the search, or NULL
 * @candidates: struct candidate, with base first
 * @best: the candidate to beat, other than base; NULL before the first round
 * @in_doubt: @best seems faster than base, but that is not yet sure
 * @lineup: struct entry, for the versions in the next build
 * @start: for the final build, what runs first at each level; NULL is base
 */
struct unit {
	const struct function *root;
	char *name;
	GPtrArray *callees;
	double share;
	unsigned int size;
	double rate;
	bool fixed;
	bool adapts;
	char *alone;
	GPtrArray *candidates;
	struct candidate *best;
	bool in_doubt;
	GPtrArray *lineup;
	const struct candidate *start[SBO_NR_ISA_LEVELS];
};

struct unit *unit_new(const struct function *root);
void unit_free(void *unit);
/* Puts the largest share first. */
void sort_units(GPtrArray *units);

static inline struct candidate *unit_base(const struct unit *unit)
{
	return unit->candidates->pdata[0];
}

/* Returns the candidate with that recipe, which it adds if there is none. */
struct candidate *unit_candidate(struct unit *unit, const struct recipe *recipe);
/* Returns the candidate's entry in the lineup, or NULL. */
struct entry *unit_entry(const struct unit *unit, const struct candidate *candidate);
struct entry *unit_entry_named(const struct unit *unit, const char *name);
/* Adds the candidate to the lineup, unless it is there already or was rejected. */
void unit_line_up(struct unit *unit, struct candidate *candidate);
void unit_clear_lineup(struct unit *unit);
void unit_reject(struct unit *unit, struct candidate *candidate);
void unit_leave_alone(struct unit *unit, const char *reason);

/* Decides where the trampolines go. Returns struct unit, largest share first. */
GPtrArray *choose_units(const struct graph *graph);

#endif /* SBOCTL_OPTIMIZE_UNIT_H */
