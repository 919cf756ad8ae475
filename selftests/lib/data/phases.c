// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * phases MODE:MILLISECONDS...: calls step() for so much CPU time in each mode. "spin" does
 * nothing else, and "fault" spends most of its time in page faults.
 *
 * Prints a line for each stretch of one version, seen from inside the code that ran: the
 * version, numbered in order of appearance, then when it began and ended.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define AREA_SIZE (16 * 4096)

static void *site;

static __attribute__((noipa)) void note_site(void)
{
	site = __builtin_return_address(0);
}

__attribute__((noinline)) unsigned int step(unsigned int trips)
{
	unsigned int state = 1;

	note_site();
	while (trips--)
		state = state * 1664525 + trips;
	return state;
}

static long now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void cause_faults(void)
{
	static char area[AREA_SIZE] __attribute__((aligned(4096)));

	madvise(area, AREA_SIZE, MADV_DONTNEED);
	for (int i = 0; i < AREA_SIZE; i += 4096)
		((volatile char *)area)[i] = 1;
}

static void end_stretch(void)
{
	static void *first, *last;
	static long start_ms;

	if (last && site != last) {
		printf("%d %ld %ld\n", last != first, start_ms, now_ms());
		fflush(stdout);
	}
	if (site != last)
		start_ms = now_ms();
	first = first ?: site;
	last = site;
}

int main(int argc, char **argv)
{
	volatile unsigned int trips = 3000;

	for (int i = 1; i < argc; i++) {
		long end_ms = now_ms() + atol(strchr(argv[i], ':') + 1);

		while (now_ms() < end_ms) {
			if (argv[i][0] == 'f')
				cause_faults();
			trips += !step(trips);
			end_stretch();
		}
	}
	site = NULL;
	end_stretch();
	return 0;
}
