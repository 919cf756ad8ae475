// SPDX-License-Identifier: GPL-3.0-or-later
#include <math.h>

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "statistics.h"

/* The upper end of a two-sided 95% interval. */
#define CONFIDENCE_QUANTILE 0.975

struct ratio ratio_of_pairs(const double *numerators, const double *denominators, size_t n)
{
	g_autofree double *logs = g_new(double, n);
	struct ratio ratio = { .error = NAN };

	for (size_t i = 0; i < n; i++)
		logs[i] = log(numerators[i] / denominators[i]);
	ratio.value = exp(gsl_stats_mean(logs, 1, n));
	if (n > 1)
		ratio.error = ratio.value * gsl_stats_sd(logs, 1, n) / sqrt((double)n) *
			      gsl_cdf_tdist_Pinv(CONFIDENCE_QUANTILE, (double)(n - 1));
	return ratio;
}

struct ratio ratio_geometric_mean(const struct ratio *ratios, size_t n)
{
	double log_sum = 0, relative_error = 0;
	struct ratio mean;

	for (size_t i = 0; i < n; i++) {
		log_sum += log(ratios[i].value);
		relative_error = hypot(relative_error, ratios[i].error / ratios[i].value);
	}
	mean.value = exp(log_sum / (double)n);
	mean.error = mean.value * relative_error / (double)n;
	return mean;
}

double ratio_noise(struct ratio control)
{
	return fmax(fabs(control.value - 1), control.error);
}

bool ratio_is_tie(struct ratio ratio, double noise)
{
	return fabs(ratio.value - 1) <= fmax(ratio.error, noise);
}
