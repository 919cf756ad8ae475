/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Ratios of times, with their error. */
#ifndef SBOCTL_STATISTICS_H
#define SBOCTL_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

struct ratio {
	double value;
	double error; /* half the 95% confidence interval; NAN from a single sample */
};

/* The geometric mean of @numerators[i] / @denominators[i]. */
struct ratio ratio_of_pairs(const double *numerators, const double *denominators, size_t n);

/* The geometric mean of independent ratios. */
struct ratio ratio_geometric_mean(const struct ratio *ratios, size_t n);

/* The relative noise shown by @control, the ratio of an identical pair. */
double ratio_noise(struct ratio control);

/* Is @ratio within its own error, or within @noise, of 1? */
bool ratio_is_tie(struct ratio ratio, double noise);

#endif
