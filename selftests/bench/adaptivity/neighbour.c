// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Looks values up in a table, or computes them again. The table lives in the last-level
 * cache, until a neighbour on another CPU streams through memory.
 */
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "race.h"

#define TABLE_SIZE (1 << 20)
#define KEYS_PER_BLOCK 2048
#define STREAM_BYTES (512UL << 20)
#define CHUNK_BYTES (1UL << 20)
#define CACHE_LINE 64

static uint32_t table[TABLE_SIZE];
static atomic_bool streaming;

static uint32_t compute(uint64_t key)
{
	for (int i = 0; i < 4; i++)
		key = (key ^ key >> 31) * 0xbf58476d1ce4e5b9;
	return key >> 32;
}

static size_t key_at(size_t block, size_t i)
{
	return ((block * KEYS_PER_BLOCK + i) * 0x9e3779b97f4a7c15 >> 32) % TABLE_SIZE;
}

static uint64_t looked_up(size_t block)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < KEYS_PER_BLOCK; i++)
		sum += table[key_at(block, i)];
	return sum;
}

static uint64_t computed(size_t block)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < KEYS_PER_BLOCK; i++)
		sum += compute(key_at(block, i));
	return sum;
}

static void *stream(void *memory)
{
	for (size_t at = 0;; at = (at + CHUNK_BYTES) % STREAM_BYTES) {
		while (!streaming)
			usleep(500);
		for (size_t i = 0; i < CHUNK_BYTES; i += CACHE_LINE)
			((volatile char *)memory)[at + i]++;
	}
	return NULL;
}

static void start_or_stop(unsigned int phase)
{
	streaming = phase % 2;
}

int main(void)
{
	char *memory = calloc(1, STREAM_BYTES);
	pthread_t neighbour;

	if (!memory || pthread_create(&neighbour, NULL, stream, memory))
		errx(1, "cannot start the neighbour");
	for (size_t i = 0; i < TABLE_SIZE; i++)
		table[i] = compute(i);
	run_race(&(struct race){ { looked_up, computed }, start_or_stop, 12 });
	return 0;
}
