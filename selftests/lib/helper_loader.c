// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * helper_loader ROUNDS LIBRARY LIBRARY: loads both, calls them from two threads that outlive
 * them, and unloads them. Prints the pages that the later rounds added.
 */
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define NR_LIBRARIES 2
#define WARM_ROUNDS 3

static unsigned int (*runs[NR_LIBRARIES])(double duration);
static pthread_barrier_t turn;
static long rounds;

static void take_turn(void)
{
	pthread_barrier_wait(&turn);
	for (int i = 0; i < NR_LIBRARIES; i++)
		runs[i](0.002);
	pthread_barrier_wait(&turn);
}

static void *work(void *unused)
{
	for (long i = 0; i < rounds; i++)
		take_turn();
	/* Exits only once the libraries have gone. */
	pthread_barrier_wait(&turn);
	return unused;
}

static long mapped_pages(void)
{
	FILE *file = fopen("/proc/self/statm", "r");
	char line[128];

	if (!file || !fgets(line, sizeof(line), file))
		err(1, "statm");
	fclose(file);
	return strtol(line, NULL, 10);
}

static void run_round(char **paths)
{
	void *handles[NR_LIBRARIES];

	for (int i = 0; i < NR_LIBRARIES; i++) {
		handles[i] = dlopen(paths[i], RTLD_NOW | RTLD_LOCAL);
		if (!handles[i])
			errx(1, "%s", dlerror());
		runs[i] = dlsym(handles[i], "run");
	}
	take_turn();
	for (int i = 0; i < NR_LIBRARIES; i++) {
		dlclose(handles[i]);
		if (dlopen(paths[i], RTLD_NOW | RTLD_NOLOAD))
			errx(1, "%s is still loaded", paths[i]);
	}
}

int main(int argc, char **argv)
{
	pthread_t thread;
	long pages = 0;

	if (argc != 2 + NR_LIBRARIES)
		errx(2, "usage: helper_loader ROUNDS LIBRARY LIBRARY");
	rounds = strtol(argv[1], NULL, 10);
	pthread_barrier_init(&turn, NULL, 2);
	if (pthread_create(&thread, NULL, work, NULL))
		errx(1, "cannot start a thread");
	for (long i = 0; i < rounds; i++) {
		run_round(argv + 2);
		if (i < WARM_ROUNDS)
			pages = mapped_pages();
	}
	printf("%ld\n", mapped_pages() - pages);
	pthread_barrier_wait(&turn);
	return pthread_join(thread, NULL);
}
