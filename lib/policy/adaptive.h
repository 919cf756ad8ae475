/* SPDX-License-Identifier: MIT */
/* The default policy: short paired trials, paid for out of a small share of the run time. */
#ifndef SBO_ADAPTIVE_H
#define SBO_ADAPTIVE_H

#include "trial.h"

#define SBO_REMEMBERED_SCENARIOS 8

/**
 * struct sbo_adaptive - one for each function and thread. Times are the function's own.
 * @credit_ns: what trials may still lose; negative after borrowing
 * @waited_ns: time since the last round of trials, where T2 is set
 * @usual_cost: the incumbent's recent cost; 0 if unknown
 * @first_cost: that of the first burst of the pair in hand; 0 before it
 * @call_ns: the length of a recent call
 * @age_ns: time so far, up to a limit
 * @calm_ns: grows with time, and shrinks when a trial brings a clear gain
 * @burst_ns: T1, as tuned from @noise
 * @noise: see struct sbo_trial_terms
 * @pending: versions that are due for a trial, and may borrow for it
 * @tried: versions whose speed has been measured
 * @random: the state of the generator that orders each pair
 * @trial: the evidence about @challenger
 * @jitter: how far the incumbent's cost usually strays from @usual_cost, as a lead
 * @scenarios: those for which @incumbent was chosen
 * @stage: what the last order was for
 * @incumbent: the version to beat
 * @reason: enum sbo_reason, for @incumbent
 * @challenger: the version on trial, or next to be
 * @rival: the last incumbent that was clearly beaten, and so the likeliest next one
 * @turn: the last version that was tried only because its turn had come
 * @strayed: the last look at the incumbent found its cost changed
 * @repeated: the burst in hand replaces one that seemed to be preempted
 * @searching: nothing is known yet, so trials may borrow much more
 * @nr_winners: entries of @winner in use
 * @winner: for each of @winner_scenarios, the incumbent when it last held; newest first
 * @winner_scenarios: sets of scenarios
 * @speed: of each version, where @incumbent is 1000; an estimate unless in @tried
 */
struct sbo_adaptive {
	int64_t credit_ns;
	uint64_t waited_ns;
	uint64_t usual_cost;
	uint64_t first_cost;
	uint32_t call_ns;
	uint32_t age_ns;
	uint32_t calm_ns;
	uint32_t burst_ns;
	int32_t noise;
	uint32_t pending;
	uint32_t tried;
	uint32_t random;
	struct sbo_trial trial;
	uint16_t jitter;
	uint16_t scenarios;
	uint8_t stage;
	uint8_t incumbent;
	uint8_t reason;
	uint8_t challenger;
	uint8_t rival;
	uint8_t turn;
	bool strayed;
	bool repeated;
	bool searching;
	uint8_t nr_winners;
	uint8_t winner[SBO_REMEMBERED_SCENARIOS];
	uint16_t winner_scenarios[SBO_REMEMBERED_SCENARIOS];
	uint16_t speed[SBO_MAX_VERSIONS];
};

void sbo_adaptive_step(struct sbo_adaptive *state, const struct sbo_view *view,
		       struct sbo_order *order);

#endif /* SBO_ADAPTIVE_H */
