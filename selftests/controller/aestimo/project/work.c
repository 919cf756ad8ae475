// SPDX-License-Identifier: GPL-3.0-or-later
/* Two loops whose callees are worth inlining only when hot, around a branch of varying bias. */

#include "work.h"

#define ROUND(x, k) ((x) = ((x) ^ ((x) >> (k))) * (2654435761U + 2 * (k)))

#ifndef GUIDED
#define GUIDED 0
#endif

const int built_with_pgo = GUIDED;

static unsigned int mix(unsigned int x)
{
	ROUND(x, 3), ROUND(x, 5), ROUND(x, 7), ROUND(x, 9), ROUND(x, 11), ROUND(x, 13);
	ROUND(x, 4);
	return x;
}

static unsigned int fold(unsigned int x)
{
	ROUND(x, 15), ROUND(x, 14), ROUND(x, 13), ROUND(x, 12), ROUND(x, 11), ROUND(x, 10);
	ROUND(x, 9);
	return x;
}

unsigned int mix_all(unsigned int count, unsigned int threshold)
{
	unsigned int sum = mix(count);

	for (unsigned int i = 0; i < count; i++) {
		unsigned int x = mix(i);

		sum += (x >> 24) < threshold ? x * 5 : sum >> 3;
	}
	return sum;
}

unsigned int fold_all(unsigned int count, unsigned int threshold)
{
	unsigned int sum = fold(count);

	for (unsigned int i = 0; i < count; i++) {
		unsigned int x = fold(i);

		if ((x >> 24) < threshold)
			sum ^= x;
		sum += i;
	}
	return sum;
}
