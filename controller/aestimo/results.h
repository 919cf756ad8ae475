/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the times of one study show (the paper's section 2.2). */
#ifndef SBOCTL_AESTIMO_RESULTS_H
#define SBOCTL_AESTIMO_RESULTS_H

#include "experiment.h"

/* The mean over the rounds, and their extremes. NAN if a run went wrong. */
struct range {
	double mean;
	double low;
	double high;
};

/* One build against another, on one input. */
struct contrast {
	enum run_outcome outcome; /* of whichever went wrong; the numbers are then NAN */
	const char *problem;
	double seconds;
	struct ratio speedup;
	struct range range; /* of the speedup */
	bool tie;
};

struct contrast contrast_builds(const struct row *row, const struct kept_build *build,
				const struct kept_build *reference);

/* Is the speedup below @limit by more than the noise? */
bool contrast_is_below(const struct contrast *contrast, const struct row *row, double limit);

static inline bool contrast_is_loss(const struct contrast *contrast)
{
	return !contrast->tie && contrast->speedup.value < 1 - MATERIAL_CHANGE;
}

/* One training's build on the whole workload, against the static build. */
struct training_result {
	struct range arithmetic; /* the percentage by which the sum of its times is faster */
	struct range geometric_sum; /* of its times over the static build's */
	int worst_input; /* -1 if no run succeeded */
};

/* The builds that were trained on one input each, on one input. */
struct input_result {
	int best; /* training; -1 if no run succeeded */
	int worst;
	unsigned int rank; /* of the build trained on this input; 0 if that went wrong */
	struct contrast resubstitution; /* that build against the best */
	struct contrast spread; /* the worst against the best */
};

struct results {
	unsigned int nr_inputs;
	struct contrast *matrix; /* a row for each training, against the static build */
	struct training_result *trainings;
	struct input_result *inputs;
};

static inline const struct contrast *result_at(const struct results *results, unsigned int training,
					       unsigned int input)
{
	return &results->matrix[training * results->nr_inputs + input];
}

/* By how many percent the first build of @contrast takes longer. */
static inline double percent_slower(const struct contrast *contrast)
{
	return 100 * (1 / contrast->speedup.value - 1);
}

void results_init(struct results *results, const struct experiment *experiment, enum study study);
void results_clear(struct results *results);

#endif /* SBOCTL_AESTIMO_RESULTS_H */
