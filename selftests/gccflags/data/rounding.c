// SPDX-License-Identifier: GPL-3.0-or-later
/* Arithmetic whose last bits change if it is fused or reordered. */

#include <stdio.h>

#define COUNT 256

static float left[COUNT], right[COUNT], mixed[COUNT];

__attribute__((noinline)) void rotate_pairs(int count)
{
	for (int i = 0; i < count; i += 2) {
		mixed[i] = left[i] * right[i] - mixed[i];
		mixed[i + 1] = left[i + 1] * right[i + 1] + mixed[i + 1];
	}
}

static float dot(int count)
{
	float sum = 0;

	for (int i = 0; i < count; i++)
		sum += mixed[i] * right[i];
	return sum;
}

int main(void)
{
	volatile int count = COUNT;

	for (int i = 0; i < COUNT; i++) {
		left[i] = 1.0f / (float)(i + 3);
		right[i] = (float)(i + 1) / 11;
	}
	for (int round = 0; round < 9; round++) {
		rotate_pairs(count);
		for (int i = 0; i < COUNT; i++)
			printf("%a\n", mixed[i]);
		printf("%a\n", dot(count));
	}
	return 0;
}
