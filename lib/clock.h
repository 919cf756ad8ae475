/* SPDX-License-Identifier: MIT */
/* The CPU's own counter. clock_gettime() makes a system call on some machines. */
#ifndef SBO_CLOCK_H
#define SBO_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

#define SBO_CLOCK_SHIFT 24

/**
 * struct sbo_clock - turns the counter into time
 * @origin: the counter at start-up
 * @scale: nanoseconds a count, shifted left by SBO_CLOCK_SHIFT
 * @origin_ns: the system's clock at @origin, for calibration
 * @blur: how many counts that reading took
 */
struct sbo_clock {
	uint64_t origin;
	uint64_t scale;
	uint64_t origin_ns;
	uint64_t blur;
};

/* Waits for earlier instructions, or a short call would seem to end before its work does. */
static inline uint64_t sbo_clock_count(void)
{
#ifdef __aarch64__
	uint64_t count;

	asm volatile("isb; mrs %0, cntvct_el0" : "=r"(count) : : "memory");
	return count;
#else
	uint32_t low, high;

	asm volatile("lfence; rdtsc" : "=a"(low), "=d"(high) : : "memory");
	return (uint64_t)high << 32 | low;
#endif
}

/* Calibration runs between these two, so that the rest of start-up hides its wait. */
void sbo_clock_start(struct sbo_clock *clock);
void sbo_clock_calibrate(struct sbo_clock *clock, bool precise);

/* Nanoseconds since sbo_clock_start(). */
uint64_t sbo_clock_now(const struct sbo_clock *clock);

#endif /* SBO_CLOCK_H */
