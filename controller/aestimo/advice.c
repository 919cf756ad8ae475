// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Starts from the single input that trains best, and adds the one that is served worst until none
 * is served worse than by training on all. Profiles do not add up as times do, so every set is
 * really built.
 */

#include <math.h>

#include "advice.h"

/* The training whose worst input, against training on all, is least bad; or -1. */
static int best_single(const struct results *pgo)
{
	unsigned int n = pgo->nr_inputs;
	double best_floor = 0;
	int best = -1;

	for (unsigned int training = 0; training < n; training++) {
		double floor = INFINITY;

		for (unsigned int i = 0; i < n; i++)
			floor = fmin(floor, result_at(pgo, training, i)->speedup.value /
						    result_at(pgo, n, i)->speedup.value);
		if (isfinite(pgo->trainings[training].arithmetic.mean) && floor > best_floor) {
			best_floor = floor;
			best = (int)training;
		}
	}
	return best;
}

static bool try_set(struct advice *advice, struct experiment *experiment, const bool *uses,
		    GError **error)
{
	const struct kept_build *builds[] = { &advice->training.builds[STUDY_PGO],
					      &merged_training(experiment)->builds[STUDY_PGO] };

	training_discard(&advice->training);
	training_define(&advice->training, experiment, uses);
	if (!take_profile(experiment, &advice->training, error) ||
	    !build_pgo(experiment, &advice->training, error))
		return false;
	rows_free(advice->rows, advice->nr_inputs);
	advice->rows = experiment_time(experiment, "checks", builds, G_N_ELEMENTS(builds), error);
	advice->size = 0;
	for (unsigned int i = 0; advice->rows && i < advice->nr_inputs; i++) {
		advice->size += uses[i];
		advice->to_plain[i] = contrast_builds(advice->rows[i], builds[0],
						      &experiment->statics[STUDY_PGO]);
		advice->to_merged[i] = contrast_builds(advice->rows[i], builds[0], builds[1]);
	}
	return advice->rows;
}

/* Returns false if the set needs nothing more. */
static bool extend_set(const struct advice *advice, bool *uses)
{
	double lowest = INFINITY;
	bool falls_short = false;
	unsigned int worst = 0;

	for (unsigned int i = 0; i < advice->nr_inputs; i++) {
		const struct contrast *contrast = &advice->to_merged[i];
		double speedup = contrast->outcome == RUN_OK ? contrast->speedup.value : 0;

		falls_short |= contrast->outcome != RUN_OK || contrast_is_loss(contrast);
		if (!uses[i] && speedup < lowest) {
			lowest = speedup;
			worst = i;
		}
	}
	if (!falls_short || advice->size == advice->nr_inputs)
		return false;
	uses[worst] = true;
	return true;
}

bool advice_find(struct advice *advice, struct experiment *experiment, const struct results *pgo,
		 GError **error)
{
	unsigned int n = experiment->nr_inputs;
	g_autofree bool *uses = g_new0(bool, n);
	int first = best_single(pgo);

	*advice = (struct advice){
		.to_plain = g_new0(struct contrast, n),
		.to_merged = g_new0(struct contrast, n),
		.nr_inputs = n,
	};
	if (!isfinite(pgo->trainings[n].arithmetic.mean))
		return true;
	for (unsigned int i = 0; i < n; i++)
		uses[i] = first < 0 || (int)i == first;
	do {
		if (!try_set(advice, experiment, uses, error))
			return false;
	} while (extend_set(advice, uses));
	return true;
}

void advice_clear(struct advice *advice)
{
	training_discard(&advice->training);
	rows_free(advice->rows, advice->nr_inputs);
	g_free(advice->to_plain);
	g_free(advice->to_merged);
}
