// SPDX-License-Identifier: GPL-3.0-or-later
/* A program to optimise. Its argument says what it does. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernel.h"

#define TIMES 6000

unsigned int stir(unsigned char *data, int length);
unsigned int shake(unsigned char *data, int length);
unsigned int fickle(unsigned char *data, int length);

static __attribute__((optimize("no-tree-sink"))) DEFINE_KERNEL(refused)

	static void *print_shaken(void *unused)
{
	printf("%u\n", repeat(shake, TIMES));
	return unused;
}

/* The child ends without running destructors, and the main thread only waits. */
static void work_elsewhere(void)
{
	pthread_t thread;

	if (!fork()) {
		dprintf(STDOUT_FILENO, "%u\n", repeat(stir, TIMES));
		_exit(0);
	}
	wait(NULL);
	pthread_create(&thread, NULL, print_shaken, NULL);
	pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
	const char *mode = argv[argc - 1];

	if (!strcmp(mode, "elsewhere"))
		work_elsewhere();
	else if (!strcmp(mode, "shake"))
		print_shaken(NULL);
	else if (!strcmp(mode, "refused"))
		printf("%u\n", repeat(refused, TIMES));
	else if (!strcmp(mode, "fickle"))
		printf("%u %u\n", repeat(stir, TIMES), repeat(fickle, TIMES / 50));
	else
		printf("%u\n", repeat(stir, TIMES));
	return 0;
}
