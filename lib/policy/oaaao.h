/* SPDX-License-Identifier: MIT */
/* The paper's policy, "online aiding and abetting of aggressive optimizations". */
#ifndef SBO_OAAAO_H
#define SBO_OAAAO_H

#include "policy.h"

#define SBO_OAAAO_T1_NS NS_PER_S
#define SBO_OAAAO_T2_NS (10 * NS_PER_S)

/**
 * struct sbo_progress - how far a thread has come
 * @time_ns: its task time where the module measures that, or else wall time
 * @work: the calls of its versioned functions, and their loops' trips
 * @counted_ns: the part of @time_ns in which an instruction counter ran
 * @instructions: what that counter counted
 */
struct sbo_progress {
	uint64_t time_ns;
	uint64_t work;
	uint64_t counted_ns;
	uint64_t instructions;
};

/**
 * struct sbo_oaaao - one for each thread, since all of its functions move together
 * @current: progress in this phase, which the caller adds to
 * @base: progress in the last base phase
 * @speed_permille: the alternate's score at the last comparison, where base is 1000
 * @phase: enum sbo_phase_id
 * @score: enum sbo_score_id: what the last comparison used
 * @alternate: whether the alternate runs now
 */
struct sbo_oaaao {
	struct sbo_progress current;
	struct sbo_progress base;
	uint32_t speed_permille;
	uint8_t phase;
	uint8_t score;
	bool alternate;
};

/* Returns true if a phase began. Every function of the thread then needs a new order. */
bool sbo_oaaao_step(struct sbo_oaaao *oaaao, const struct sbo_view *view, struct sbo_order *order);

#endif /* SBO_OAAAO_H */
