// SPDX-License-Identifier: GPL-3.0-or-later
/* Hashes the selected bytes of a block. A branch wins if few are selected, and loses at half. */
#include <stdlib.h>
#include <string.h>

#include "race.h"

#define BLOCK_SIZE 4096
/* More than a branch predictor can learn. */
#define NR_BLOCKS 128

static unsigned char data[NR_BLOCKS][BLOCK_SIZE];
static unsigned int threshold;

static uint64_t hash(uint64_t value)
{
	for (int i = 0; i < 2; i++) {
		value *= 0x9e3779b97f4a7c15;
		value ^= value >> 29;
	}
	return value;
}

static uint64_t branchy(size_t block)
{
	const unsigned char *bytes = data[block % NR_BLOCKS];
	uint64_t sum = 0;

	for (size_t i = 0; i < BLOCK_SIZE; i++) {
		if (__builtin_expect(bytes[i] < threshold, 0))
			sum += hash(bytes[i] + i);
	}
	return sum;
}

static uint64_t branch_free(size_t block)
{
	const unsigned char *bytes = data[block % NR_BLOCKS];
	uint64_t sum = 0;

	for (size_t i = 0; i < BLOCK_SIZE; i++)
		sum += hash(bytes[i] + i) & -(uint64_t)(bytes[i] < threshold);
	return sum;
}

static void flip(unsigned int phase)
{
	threshold = phase % 2 ? 128 : 1;
}

static void hold(unsigned int phase __attribute__((unused)))
{
	flip(1);
}

int main(int argc, char **argv)
{
	bool steady = argc > 1 && strcmp(argv[1], "steady") == 0;

	for (size_t i = 0; i < sizeof(data); i++)
		data[i / BLOCK_SIZE][i % BLOCK_SIZE] = random() >> 8;
	run_race(
		&(struct race){ { branchy, branch_free }, steady ? hold : flip, steady ? 10 : 16 });
	return 0;
}
