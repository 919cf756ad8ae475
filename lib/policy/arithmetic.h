/* SPDX-License-Identifier: MIT */
/* Integer helpers. The library uses no floating point, whose flags belong to its host. */
#ifndef SBO_ARITHMETIC_H
#define SBO_ARITHMETIC_H

#include <stdint.h>

#define NS_PER_US 1000ULL
#define NS_PER_MS 1000000ULL
#define NS_PER_S 1000000000ULL

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

static inline uint64_t lesser(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t greater(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static inline int64_t clamp(int64_t value, int64_t low, int64_t high)
{
	if (value < low)
		return low;
	return value > high ? high : value;
}

/* How far @a is above @b. Clocks of different CPUs may disagree a little. */
static inline uint64_t excess(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

/* Takes a divisor of 0 for 1: no measurement may ever trap in the host. */
static inline uint64_t quotient(uint64_t dividend, uint64_t divisor)
{
	return dividend / (divisor + !divisor);
}

static inline uint64_t align_up(uint64_t value, uint64_t power_of_two)
{
	return (value + power_of_two - 1) & -power_of_two;
}

#endif /* SBO_ARITHMETIC_H */
