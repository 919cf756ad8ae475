// SPDX-License-Identifier: GPL-3.0-or-later
/* Prints by how many percent the module slows a thread. Meant for a guest that counts time. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/page.h"

static struct sbo_page *page;
static int there[2], back[2];

/* As libsbo does, it asks again whenever the module has let go. */
static void stay_attached(void)
{
	if (page && page_state(page) == SBO_STATE_DETACHED)
		sbo_page_ring(page);
}

static void compute(void)
{
	for (int i = 0; i < 100000; i++)
		asm volatile("");
}

static void echo(void *unused __attribute__((unused)))
{
	char byte;

	while (read(there[0], &byte, 1) == 1)
		must(write(back[1], &byte, 1) == 1);
}

static void round_trip(void)
{
	char byte = 0;

	must(write(there[1], &byte, 1) == 1 && read(back[0], &byte, 1) == 1);
}

static double length_of(void (*step)(void), long steps)
{
	uint64_t start = clock_ns(CLOCK_MONOTONIC);

	while (steps--) {
		stay_attached();
		step();
	}
	return clock_ns(CLOCK_MONOTONIC) - start;
}

static void measure(const char *name, void (*step)(void), long steps, bool attached)
{
	double before = length_of(step, steps);
	struct area area = area_map(1);

	page_state(area_slot(&area, 0));
	page = attached ? area_slot(&area, 0) : NULL;
	printf("cost %s %f\n", name, 100 * length_of(step, steps) / before - 100);
	page = NULL;
	area_unmap(&area);
}

int main(void)
{
	pid_t partner;

	must(!pipe(there) && !pipe(back));
	partner = start_child(echo, NULL);
	measure("unattached", round_trip, 20000, false);
	measure("computing", compute, 3000, true);
	measure("switching", round_trip, 100000, true);
	kill_child(partner);
	puts("1..1\nok 1 measured");
	return 0;
}
