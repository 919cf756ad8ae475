// SPDX-License-Identifier: MIT
#include "trial.h"

#define LEAD_RANGE 2048
/* A burst that was preempted counts as one that was 28% slower, and no more. */
#define LEAD_CUT 256
/* A lead below 1% is not worth a switch. */
#define MARGIN 10
#define MAX_PAIRS 96
/* About a minute. It keeps the products of costs within 64 bits. */
#define LONGEST_BURST_NS (1ULL << 36)

uint64_t sbo_burst_cost(const struct sbo_burst *burst)
{
	return quotient(lesser(burst->time_ns, LONGEST_BURST_NS) << 15, burst->work) + 1;
}

int sbo_lead(uint64_t cost, uint64_t other_cost)
{
	return (int)quotient(other_cost * 2 * LEAD_RANGE, cost + other_cost) - LEAD_RANGE;
}

unsigned int sbo_lead_to_permille(int lead)
{
	return clamp(quotient(1000 * (LEAD_RANGE + lead), LEAD_RANGE - lead), 1, UINT16_MAX);
}

void sbo_trial_add(struct sbo_trial *trial, int lead)
{
	int cut = clamp(lead, -LEAD_CUT, LEAD_CUT);

	trial->pairs++;
	trial->sum += cut;
	trial->squares += cut * cut;
	trial->whole_sum += lead;
}

int32_t sbo_trial_variance(const struct sbo_trial *trial, int32_t noise)
{
	int32_t scatter = trial->squares - quotient(trial->sum * trial->sum, trial->pairs);

	return quotient(scatter + 2 * noise, trial->pairs + 1);
}

enum sbo_verdict sbo_trial_verdict(const struct sbo_trial *trial, struct sbo_trial_terms terms)
{
	int32_t surplus = trial->sum - MARGIN * trial->pairs;
	uint64_t t_squared =
		quotient(surplus * surplus, trial->pairs * sbo_trial_variance(trial, terms.noise));

	if (surplus > 0) {
		if (t_squared >= (terms.even ? 4 : 9) && trial->pairs >= (terms.dear ? 2 : 3))
			return SBO_VERDICT_WON;
	} else if (terms.even && !terms.dear) {
		/* A version's first burst pays for faulting its code in. */
		if (t_squared >= 4 && trial->pairs >= 2)
			return SBO_VERDICT_LOST;
	} else if (t_squared >= 1) {
		return SBO_VERDICT_LOST;
	}
	if (surplus > 0 && t_squared >= 1 && trial->pairs < MAX_PAIRS)
		return SBO_VERDICT_PROMISING;
	return trial->pairs < terms.max_pairs ? SBO_VERDICT_OPEN : SBO_VERDICT_LOST;
}
