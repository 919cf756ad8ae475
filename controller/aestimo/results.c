// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>

#include <gsl/gsl_statistics_double.h>

#include "results.h"

static const struct range no_range = { NAN, NAN, NAN };
static const struct contrast no_contrast = {
	.outcome = RUN_FAILED,
	.seconds = NAN,
	.speedup = { NAN, NAN },
	.range = { NAN, NAN, NAN },
};

static struct range range_of(const double *values, size_t count)
{
	return (struct range){ gsl_stats_mean(values, 1, count), gsl_stats_min(values, 1, count),
			       gsl_stats_max(values, 1, count) };
}

static const struct cell *cell_of(const struct row *row, const struct kept_build *build)
{
	return g_hash_table_lookup(row->cells, build->digest);
}

struct contrast contrast_builds(const struct row *row, const struct kept_build *build,
				const struct kept_build *reference)
{
	const struct cell *own = cell_of(row, build), *other = cell_of(row, reference);
	const struct cell *wrong = own->outcome != RUN_OK ? own : other;
	g_autofree double *speedups = g_new(double, row->rounds);
	struct contrast contrast = no_contrast;

	contrast.outcome = wrong->outcome;
	contrast.problem = wrong->problem;
	if (contrast.outcome != RUN_OK)
		return contrast;
	for (unsigned int i = 0; i < row->rounds; i++)
		speedups[i] = other->relative[i] / own->relative[i];
	contrast.seconds = row->plain_seconds * gsl_stats_mean(own->relative, 1, row->rounds);
	contrast.speedup = ratio_of_pairs(other->relative, own->relative, row->rounds);
	contrast.range = range_of(speedups, row->rounds);
	contrast.tie = ratio_is_tie(contrast.speedup, row->noise);
	return contrast;
}

bool contrast_is_below(const struct contrast *contrast, const struct row *row, double limit)
{
	struct ratio to_limit = { contrast->speedup.value / limit,
				  contrast->speedup.error / limit };

	return to_limit.value < 1 && !ratio_is_tie(to_limit, row->noise);
}

static void sum_workload(struct training_result *result, const struct experiment *experiment,
			 const struct kept_build *build, const struct kept_build *reference)
{
	unsigned int rounds = experiment->options->rounds;
	g_autofree double *faster = g_new(double, rounds);
	g_autofree double *geometric = g_new0(double, rounds);

	result->arithmetic = no_range;
	result->geometric_sum = no_range;
	for (unsigned int round = 0; round < rounds; round++) {
		double own_seconds = 0, static_seconds = 0;

		for (unsigned int i = 0; i < experiment->nr_inputs; i++) {
			const struct row *row = experiment->rows[i];
			const struct cell *own = cell_of(row, build),
					  *other = cell_of(row, reference);

			/* A sum over part of the workload would flatter the build. */
			if (own->outcome != RUN_OK || other->outcome != RUN_OK)
				return;
			own_seconds += row->plain_seconds * own->relative[round];
			static_seconds += row->plain_seconds * other->relative[round];
			geometric[round] += own->relative[round] / other->relative[round];
		}
		faster[round] = 100 * (static_seconds / own_seconds - 1);
	}
	result->arithmetic = range_of(faster, rounds);
	result->geometric_sum = range_of(geometric, rounds);
}

/* Among @count contrasts, @stride apart: the fastest if @sign is 1, the slowest if it is -1. */
static int find_extreme(const struct contrast *contrasts, unsigned int count, size_t stride,
			int sign)
{
	double extreme = -INFINITY;
	int found = -1;

	for (unsigned int i = 0; i < count; i++) {
		if (sign * contrasts[i * stride].speedup.value > extreme) {
			extreme = sign * contrasts[i * stride].speedup.value;
			found = (int)i;
		}
	}
	return found;
}

static void rank_builds(struct results *results, const struct experiment *experiment,
			enum study study, unsigned int input)
{
	const struct training *trainings = experiment->trainings;
	const struct contrast *own = result_at(results, input, input);
	struct input_result *result = &results->inputs[input];
	unsigned int n = results->nr_inputs;
	const struct kept_build *best;

	*result = (struct input_result){
		.best = find_extreme(result_at(results, 0, input), n, n, 1),
		.worst = find_extreme(result_at(results, 0, input), n, n, -1),
		.rank = own->outcome == RUN_OK,
		.resubstitution = no_contrast,
		.spread = no_contrast,
	};
	if (result->best < 0)
		return;
	for (unsigned int i = 0; i < n; i++)
		result->rank += result_at(results, i, input)->speedup.value > own->speedup.value;
	/* Of identical builds, the input's own is the one to name. */
	if (result->rank == 1)
		result->best = (int)input;
	best = &trainings[result->best].builds[study];
	result->resubstitution =
		contrast_builds(experiment->rows[input], &trainings[input].builds[study], best);
	result->spread = contrast_builds(experiment->rows[input],
					 &trainings[result->worst].builds[study], best);
}

void results_init(struct results *results, const struct experiment *experiment, enum study study)
{
	const struct kept_build *reference = &experiment->statics[study];
	size_t n = experiment->nr_inputs;

	*results = (struct results){
		.nr_inputs = n,
		.matrix = g_new(struct contrast, (n + 1) * n),
		.trainings = g_new(struct training_result, n + 1),
		.inputs = g_new(struct input_result, n),
	};
	for (size_t training = 0; training <= n; training++) {
		const struct kept_build *build = &experiment->trainings[training].builds[study];
		struct contrast *contrasts = &results->matrix[training * n];

		for (size_t i = 0; i < n; i++)
			contrasts[i] = contrast_builds(experiment->rows[i], build, reference);
		sum_workload(&results->trainings[training], experiment, build, reference);
		results->trainings[training].worst_input = find_extreme(contrasts, n, 1, -1);
	}
	for (size_t i = 0; i < n; i++)
		rank_builds(results, experiment, study, i);
}

void results_clear(struct results *results)
{
	g_free(results->matrix);
	g_free(results->trainings);
	g_free(results->inputs);
}
