// SPDX-License-Identifier: GPL-3.0-or-later
#include <stdio.h>

#include <sbo.h>

#define COUNT 4096

static unsigned int values[COUNT];

unsigned int mix(unsigned int salt);

unsigned int mix(unsigned int salt)
{
	unsigned int sum = 0;

	for (int i = 0; i < COUNT; i++) {
		values[i] = values[i] * 3 + (salt ^ i);
		sum += values[i];
	}
	return sum;
}

int main(void)
{
	unsigned int sum = 0;

	for (unsigned int round = 0; round < 1000; round++)
		sum ^= mix(round);
	printf("%u\n", sum);
	return 0;
}
