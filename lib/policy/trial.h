/* SPDX-License-Identifier: MIT */
/*
 * A sequential paired t-test of a challenger against the incumbent. A lead is about
 * 1024 times the logarithm of the ratio of their speeds, so 10 is 1%.
 */
#ifndef SBO_TRIAL_H
#define SBO_TRIAL_H

#include "policy.h"

/**
 * struct sbo_trial - the evidence so far
 * @pairs: how many pairs of bursts were compared
 * @sum: of the challenger's leads, each cut to a range so that no outlier rules
 * @squares: of the same
 * @whole_sum: of its leads, uncut
 */
struct sbo_trial {
	int32_t pairs;
	int32_t sum;
	int32_t squares;
	int32_t whole_sum;
};

enum sbo_verdict {
	SBO_VERDICT_OPEN,
	SBO_VERDICT_PROMISING, /* open, but the challenger is probably faster */
	SBO_VERDICT_LOST,
	SBO_VERDICT_WON,
};

/**
 * struct sbo_trial_terms - how much evidence a verdict needs
 * @noise: the variance of a lead in earlier trials
 * @max_pairs: a challenger that is not even promising by then has lost
 * @even: the incumbent is only a guess, so it gets less benefit of the doubt
 * @dear: bursts are long, which makes each of them both costly and trustworthy
 */
struct sbo_trial_terms {
	int32_t noise;
	uint8_t max_pairs;
	bool even;
	bool dear;
};

/* Time per unit of work, in a unit of its own; never 0. */
uint64_t sbo_burst_cost(const struct sbo_burst *burst);
/* Positive if @cost is below @other_cost; between -2048 and 2048. */
int sbo_lead(uint64_t cost, uint64_t other_cost);
/* The speed that has this lead over a speed of 1000; never 0. */
unsigned int sbo_lead_to_permille(int lead);

void sbo_trial_add(struct sbo_trial *trial, int lead);
enum sbo_verdict sbo_trial_verdict(const struct sbo_trial *trial, struct sbo_trial_terms terms);
/* The variance of a lead, with @noise counting as two more pairs. */
int32_t sbo_trial_variance(const struct sbo_trial *trial, int32_t noise);

#endif /* SBO_TRIAL_H */
