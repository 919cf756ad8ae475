// SPDX-License-Identifier: GPL-3.0-or-later
/* A program with two functions that can be versioned, and one that cannot. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define LENGTH 4096

static int samples[LENGTH];
static jmp_buf escape;

static __attribute__((noinline)) int weigh(int n)
{
	int sum = 0;

	for (int i = 0; i < n; i++)
		sum += samples[i] * (i & 7);
	return sum;
}

int blur(int n)
{
	for (int i = 0; i < n; i++)
		samples[i] = (samples[i] + i) / 2;
	return weigh(n);
}

int sharpen(int n)
{
	for (int i = 0; i < n; i++)
		samples[i] ^= i;
	return samples[n / 2];
}

int guarded(int n, ...)
{
	return setjmp(escape) ? 0 : n;
}

int main(int argc, char **argv)
{
	unsigned int sum = guarded(argc);

	for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 1; left; left--)
		sum += blur(LENGTH - argc) + sharpen(LENGTH - argc);
	printf("%u\n", sum);
	return 0;
}
