/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the samples say about a unit's candidates. */
#ifndef SBOCTL_OPTIMIZE_EVIDENCE_H
#define SBOCTL_OPTIMIZE_EVIDENCE_H

#include "unit.h"

#define MAX_INPUT_GROUPS 3

struct input_set {
	unsigned int *inputs;
	unsigned int len;
};

/* The training inputs. There are no groups if they all behave alike. */
struct input_groups {
	struct input_set all;
	struct input_set groups[MAX_INPUT_GROUPS];
	unsigned int nr_groups;
};

/* Time saved, as a fraction of the whole run under base, with its standard error. */
struct saving {
	double mean;
	double error;
};

static inline double saving_at_least(struct saving saving, double sigmas)
{
	return saving.mean - sigmas * saving.error;
}

/* Adds to what a round has seen of the candidate on an input. Rounds count from 0. */
void candidate_observe(struct candidate *candidate, unsigned int round, unsigned int input,
		       unsigned int nr_inputs, struct observation seen);
bool candidate_measured_in(const struct candidate *candidate, unsigned int round);
unsigned int candidate_nr_rounds(const struct candidate *candidate);
/* The mean fraction of the run under base that it takes. */
double candidate_share(const struct candidate *candidate, const struct input_set *inputs);

/*
 * What @candidate saves over @rival, in the rounds from @first_round on that measured
 * both. If none did, the two are compared through base.
 */
struct saving compare_since(const struct unit *unit, const struct candidate *candidate,
			    const struct candidate *rival, const struct input_set *inputs,
			    unsigned int first_round);

static inline struct saving compare(const struct unit *unit, const struct candidate *candidate,
				    const struct candidate *rival, const struct input_set *inputs)
{
	return compare_since(unit, candidate, rival, inputs, 0);
}

/*
 * The least that @candidate saves over @rival. The best of a dozen equal candidates always
 * seems to lead, so unless the lead is very clear, its first measurement does not count, and
 * the later ones are doubted by @sigmas standard errors.
 */
double confirmed_saving(const struct unit *unit, const struct candidate *candidate,
			const struct candidate *rival, const struct input_set *inputs,
			double sigmas);

#endif /* SBOCTL_OPTIMIZE_EVIDENCE_H */
