// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * calls THREADS CALLS TRIPS: each thread calls a function that no version can speed up. While
 * all are still alive, prints the process's private memory in KiB.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long calls, trips;
static pthread_barrier_t done;

unsigned long chain(unsigned long state, long length);

__attribute__((noinline)) unsigned long chain(unsigned long state, long length)
{
	while (length--)
		state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9;
	return state;
}

static void print_memory(void)
{
	FILE *file = fopen("/proc/self/smaps_rollup", "r");
	char line[128];

	while (file && fgets(line, sizeof(line), file)) {
		if (strncmp(line, "Anonymous:", 10) == 0)
			printf("%ld\n", strtol(line + 10, NULL, 10));
	}
	if (file)
		fclose(file);
}

static void *work(void *is_last)
{
	unsigned long state = 1;

	for (long i = 0; i < calls; i++)
		state = chain(state, trips);
	pthread_barrier_wait(&done);
	if (is_last)
		print_memory();
	pthread_barrier_wait(&done);
	return state ? NULL : &done;
}

int main(int argc, char **argv)
{
	pthread_t thread;
	long threads;

	if (argc != 4)
		return 2;
	threads = strtol(argv[1], NULL, 10);
	calls = strtol(argv[2], NULL, 10);
	trips = strtol(argv[3], NULL, 10);
	pthread_barrier_init(&done, NULL, threads);
	while (--threads) {
		if (pthread_create(&thread, NULL, work, NULL))
			return 1;
	}
	return work(&done) != NULL;
}
