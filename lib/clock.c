// SPDX-License-Identifier: MIT
#include <time.h>

#include "clock.h"
#include "policy/arithmetic.h"

uint64_t sbo_clock_now(const struct sbo_clock *clock)
{
	uint64_t counts = excess(sbo_clock_count(), clock->origin);

	return (__uint128_t)counts * clock->scale >> SBO_CLOCK_SHIFT;
}

#ifdef __aarch64__

void sbo_clock_start(struct sbo_clock *clock)
{
	clock->origin = sbo_clock_count();
}

void sbo_clock_calibrate(struct sbo_clock *clock, bool precise __attribute__((unused)))
{
	uint64_t hertz;

	asm("mrs %0, cntfrq_el0" : "=r"(hertz));
	clock->scale = quotient(NS_PER_S << SBO_CLOCK_SHIFT, hertz ?: NS_PER_S);
}

#else

#define READINGS 3
/* Calibration lasts this many times the blur of a reading, which bounds its error. */
#define ROUGH_BLURS 16
#define PRECISE_BLURS 512
#define MAX_WAIT_COUNTS 4000000
/* For a system clock that is frozen or too coarse to calibrate against: 3 GHz. */
#define FALLBACK_SCALE ((1 << SBO_CLOCK_SHIFT) / 3)

/* Keeps the sharpest of a few readings: the first takes page faults, and any may be preempted. */
void sbo_clock_start(struct sbo_clock *clock)
{
	clock->blur = UINT64_MAX;
	for (int i = 0; i < READINGS; i++) {
		uint64_t before = sbo_clock_count(), blur;
		struct timespec time = {};

		clock_gettime(CLOCK_MONOTONIC, &time);
		blur = sbo_clock_count() - before;
		if (blur <= clock->blur) {
			clock->blur = blur;
			clock->origin = before + blur / 2;
			clock->origin_ns = time.tv_sec * NS_PER_S + time.tv_nsec;
		}
	}
}

void sbo_clock_calibrate(struct sbo_clock *clock, bool precise)
{
	uint64_t wait = clock->blur * (precise ? PRECISE_BLURS : ROUGH_BLURS);
	struct sbo_clock end;

	do {
		sbo_clock_start(&end);
	} while (end.origin - clock->origin < lesser(wait, MAX_WAIT_COUNTS));
	clock->scale = quotient((end.origin_ns - clock->origin_ns) << SBO_CLOCK_SHIFT,
				end.origin - clock->origin);
	if (!clock->scale)
		clock->scale = FALLBACK_SCALE;
}

#endif
