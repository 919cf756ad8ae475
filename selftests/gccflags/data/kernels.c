// SPDX-License-Identifier: GPL-3.0-or-later
/* Loops that the vectoriser should treat alike with and without SBO. */

#include <stdio.h>
#include <stdlib.h>

#define SIZE 4096

static unsigned char pixels[SIZE];
static int samples[SIZE], filtered[SIZE];

static int tile_difference(const unsigned char *a, const unsigned char *b)
{
	int total = 0;

	for (int row = 0; row < 8; row++)
		for (int column = 0; column < 32; column++)
			total += abs(a[row * 64 + column] - b[row * 64 + column]);
	return total;
}

__attribute__((noinline)) int nearest_tile(int candidates)
{
	int nearest = 1 << 30;

	for (int i = 1; i <= candidates; i++) {
		int difference = tile_difference(pixels, pixels + i);

		nearest = difference < nearest ? difference : nearest;
	}
	return nearest;
}

__attribute__((noinline)) int brightness(int count)
{
	int total = 0;

	for (int i = 0; i < count; i++)
		total += pixels[i];
	return total;
}

__attribute__((noinline)) void filter(int count, int order, int clip)
{
	for (int i = order; i < count; i++) {
		int sum = 0;

		for (int tap = 1; tap <= order; tap++)
			sum += samples[i - tap] * tap;
		if (clip)
			printf("%d\n", sum);
		filtered[i] = sum;
	}
}

int main(int argc, char **argv)
{
	int order = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 4;

	for (int i = 0; i < SIZE; i++)
		samples[i] = pixels[i] = (unsigned char)(i * i >> 3);
	for (int i = 0; i < 300; i++) {
		filter(100 + i, order + i % 2 * 4, argc > 2);
		printf("%d %d %d\n", nearest_tile(i + 1), brightness(i), filtered[99 + i]);
	}
	return 0;
}
