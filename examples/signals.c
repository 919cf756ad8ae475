// SPDX-License-Identifier: MIT
/*
 * Prints the calling thread's signals. Counters and scenarios need sbo.ko.
 *
 *	cc -O2 signals.c $(pkg-config --cflags --libs sbo)
 */
#include <inttypes.h>
#include <stdio.h>

#include <sbo.h>

int main(void)
{
	struct sbo_signals signals;
	char name[32];

	/* The module takes on a thread only once it has run for a while. */
	do
		sbo_get_signals(&signals);
	while (signals.time_ns < 50000000);

	printf("engine: %s\n", signals.attached ? "kmod" : "self");
	for (unsigned int i = 0; i < SBO_SIGNALS_COUNTERS; i++) {
		if (signals.counters_valid >> i & 1)
			printf("counter %u: %" PRIu64 "\n", i, signals.counters[i]);
	}
	for (unsigned int i = 0; !sbo_scenario_name(i, name, sizeof(name)); i++)
		printf("%s: %s\n", name, signals.scenarios >> i & 1 ? "holds" : "does not hold");
	return 0;
}
