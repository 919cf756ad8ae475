// SPDX-License-Identifier: GPL-3.0-or-later
/* OpenMP's threads, and its reductions, whose order follows the vector width. */

#include <stdio.h>

static long cubes(int count)
{
	long sum = 0;

#pragma omp parallel for reduction(+ : sum) num_threads(3)
	for (long i = 0; i < count; i++)
		sum += i * i * i;
	return sum;
}

__attribute__((noinline)) static float harmonic(int count)
{
	float sum = 0;

#pragma omp simd reduction(+ : sum)
	for (int i = 1; i < count; i++)
		sum += 1.0f / (float)i;
	return sum;
}

int main(void)
{
	for (int i = 1; i < 12; i++)
		printf("%ld %a\n", cubes(i * 100), harmonic(i * 100));
	return 0;
}
