// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Calls one function from two threads, and prints the version that the first ran most.
 * The second is still calling when the process exits, and so is the last destructor.
 */
#include <pthread.h>
#include <stdio.h>

#include "fixture.h"

DEFINE_CELL(hot);

static void *call_forever(void *unused)
{
	while (run_for(0.001, &hot, work) < NR_VERSIONS)
		nanosleep(&(struct timespec){ .tv_nsec = 5000000 }, NULL);
	return unused;
}

static void call_late(void)
{
	for (int i = 0; i < 1000; i++)
		call(&hot, nothing);
}

/* A lower priority than the library's destructor, so this runs after it. */
static void (*const late)(void) __attribute__((section(".fini_array.00001"), used)) = call_late;

int main(void)
{
	static const char *const names[] = { "base", "quick", "slow" };
	pthread_t thread;

	if (pthread_create(&thread, NULL, call_forever, NULL))
		return 1;
	pthread_detach(thread);
	return puts(names[run_for(0.2, &hot, work)]) < 0;
}
