// SPDX-License-Identifier: GPL-3.0-or-later
#include <math.h>

#include "evidence.h"

/*
 * The relative error that no number of samples removes from one round: the machine's
 * drift, and where the linker happened to put the code.
 */
#define ROUND_ERROR 0.006
/* The further standard errors by which a lead must be clear to need no second measurement. */
#define OUTRIGHT_SIGMAS 1.5
#define UNKNOWN_ERROR 1

void candidate_observe(struct candidate *candidate, unsigned int round, unsigned int input,
		       unsigned int nr_inputs, struct observation seen)
{
	struct observation *pooled;
	double weight;

	if (!candidate_measured_in(candidate, round)) {
		g_ptr_array_set_size(candidate->rounds, round);
		g_ptr_array_add(candidate->rounds, g_new0(struct observation, nr_inputs));
	}
	pooled = (struct observation *)candidate->rounds->pdata[round] + input;
	pooled->effort += seen.effort;
	weight = seen.effort / pooled->effort;
	pooled->share = (1 - weight) * pooled->share + weight * seen.share;
	pooled->variance = pow(1 - weight, 2) * pooled->variance + weight * weight * seen.variance;
}

bool candidate_measured_in(const struct candidate *candidate, unsigned int round)
{
	return round < candidate->rounds->len && candidate->rounds->pdata[round];
}

unsigned int candidate_nr_rounds(const struct candidate *candidate)
{
	unsigned int count = 0;

	for (unsigned int round = 0; round < candidate->rounds->len; round++)
		count += candidate_measured_in(candidate, round);
	return count;
}

static const struct observation *observed(const struct candidate *candidate, unsigned int round,
					  unsigned int input)
{
	const struct observation *observations;

	if (!candidate_measured_in(candidate, round))
		return NULL;
	observations = candidate->rounds->pdata[round];
	return observations[input].effort ? &observations[input] : NULL;
}

double candidate_share(const struct candidate *candidate, const struct input_set *inputs)
{
	unsigned int nr_measured = 0;
	double total = 0;

	for (unsigned int i = 0; i < inputs->len; i++) {
		double share = 0, effort = 0;

		for (unsigned int round = 0; round < candidate->rounds->len; round++) {
			const struct observation *seen =
				observed(candidate, round, inputs->inputs[i]);

			if (seen) {
				share += seen->share * seen->effort;
				effort += seen->effort;
			}
		}
		if (effort) {
			total += share / effort;
			nr_measured++;
		}
	}
	return nr_measured ? total / nr_measured : 0;
}

/* Sums over inputs. Sampling errors are independent, but a round's error is common to all. */
struct sums {
	double saving;
	double variance;
	double round_error;
	unsigned int nr_inputs;
};

static void add_input(struct sums *sums, const struct candidate *candidate,
		      const struct candidate *rival, unsigned int input, unsigned int first_round)
{
	double saving = 0, variance = 0, squares = 0, effort = 0;

	for (unsigned int round = first_round; round < candidate->rounds->len; round++) {
		const struct observation *ours = observed(candidate, round, input);
		const struct observation *theirs = observed(rival, round, input);
		double weight;

		if (!ours || !theirs)
			continue;
		weight = MIN(ours->effort, theirs->effort);
		saving += weight * (theirs->share - ours->share);
		variance += weight * weight * (theirs->variance + ours->variance);
		squares += pow(weight * hypot(ours->share, theirs->share), 2);
		effort += weight;
	}
	if (!effort)
		return;
	sums->saving += saving / effort;
	sums->variance += variance / (effort * effort);
	sums->round_error += ROUND_ERROR * sqrt(squares) / effort;
	sums->nr_inputs++;
}

/* If they never met, the saving could be the whole run, either way. */
static struct saving compare_directly(const struct candidate *candidate,
				      const struct candidate *rival, const struct input_set *inputs,
				      unsigned int first_round)
{
	struct sums sums = {};

	for (unsigned int i = 0; i < inputs->len; i++)
		add_input(&sums, candidate, rival, inputs->inputs[i], first_round);
	if (!sums.nr_inputs)
		return (struct saving){ 0, UNKNOWN_ERROR };
	return (struct saving){ sums.saving / sums.nr_inputs,
				hypot(sqrt(sums.variance), sums.round_error) / sums.nr_inputs };
}

/*
 * Two that never met are compared through a third that met both. That is base only as a last
 * resort: its loops are not aligned, so its speed can change greatly from build to build.
 */
struct saving compare_since(const struct unit *unit, const struct candidate *candidate,
			    const struct candidate *rival, const struct input_set *inputs,
			    unsigned int first_round)
{
	struct saving saving = compare_directly(candidate, rival, inputs, first_round);

	if (candidate == rival)
		return (struct saving){};
	if (saving.error != UNKNOWN_ERROR)
		return saving;
	for (unsigned int i = unit->candidates->len; i--;) {
		const struct candidate *third = unit->candidates->pdata[i];
		struct saving ours = compare_directly(candidate, third, inputs, first_round);
		struct saving theirs = compare_directly(rival, third, inputs, 0);
		double error = hypot(ours.error, theirs.error);

		if (error < saving.error &&
		    (third != unit_base(unit) || saving.error == UNKNOWN_ERROR))
			saving = (struct saving){ ours.mean - theirs.mean, error };
	}
	return saving;
}

double confirmed_saving(const struct unit *unit, const struct candidate *candidate,
			const struct candidate *rival, const struct input_set *inputs,
			double sigmas)
{
	double outright =
		saving_at_least(compare(unit, candidate, rival, inputs), sigmas + OUTRIGHT_SIGMAS);
	unsigned int first = 0;

	if (candidate_nr_rounds(candidate) < 2)
		return outright;
	while (!candidate_measured_in(candidate, first))
		first++;
	return MAX(
		outright,
		saving_at_least(compare_since(unit, candidate, rival, inputs, first + 1), sigmas));
}
