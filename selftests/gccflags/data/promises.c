// SPDX-License-Identifier: GPL-3.0-or-later
/* Correct only with -fwrapv, -fno-strict-aliasing and -frounding-math. */

#include <fenv.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noipa))

OPAQUE int grows(int value)
{
	return value + 1 > value;
}

OPAQUE int punned(int *number, float *real)
{
	*number = 1;
	*real = 0;
	return *number;
}

OPAQUE double third(void)
{
	return 1.0 / 3;
}

OPAQUE int greet(const char *name)
{
	char copy[32];

	stpcpy(copy, name);
	return puts(copy);
}

OPAQUE void add(int *restrict sums, const int *terms, int count)
{
	for (int i = 0; i < count; i++)
		sums[i] += terms[i];
}

int main(void)
{
	int cell;

	fesetround(FE_UPWARD);
	for (int i = 0; i < 10; i++)
		printf("%d %d %a %d\n", grows(INT_MAX), punned(&cell, (float *)&cell), third(),
		       greet("you"));
	return 0;
}
