// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * helper_churn SECONDS: children attach threads, and then exit, exec, fork, unmap or are
 * killed, at random moments. It puts up with a module that comes and goes, or has no memory.
 * Prints how many threads saw a tick.
 */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/page.h"

#define SLOTS 4

static struct area area;
static unsigned long *ticked;

static void *ring_and_spin(void *slot)
{
	struct sbo_page *page = slot;

	page->notes.tick_ns = 5 * SBO_MIN_TICK_NS;
	for (int i = random() % 40; i; i--) {
		sbo_page_ring(page);
		page_announce(page, &(struct sbo_choice){ .function = "f", .version = "v" });
		spin(500 * US);
	}
	if (page->sample.ticks)
		__atomic_add_fetch(ticked, 1, __ATOMIC_RELAXED);
	return NULL;
}

static void leave(int number __attribute__((unused)))
{
	_exit(0);
}

static void live_briefly(void *unused __attribute__((unused)))
{
	int device = open(SBO_DEVICE_PATH, O_RDWR | O_CLOEXEC);
	struct sbo_hello hello = VALID_HELLO;
	pthread_t thread;

	srandom(getpid());
	if (ioctl(device, SBO_IOC_HELLO, &hello))
		return;
	area = (struct area){ .slot_size = hello.slot_size, .size = SLOTS * hello.slot_size };
	area.start = mmap(NULL, area.size, PROT_READ | PROT_WRITE, MAP_SHARED, device, 0);
	close(device);
	if (area.start == MAP_FAILED)
		return;
	/* Threads that are still ringing when the mapping goes. */
	signal(SIGSEGV, leave);
	for (int i = 0; i < 3; i++)
		pthread_create(&thread, NULL, ring_and_spin, area_slot(&area, random() % SLOTS));
	ring_and_spin(area_slot(&area, 0));
	switch (random() % 4) {
	case 0:
		execlp("true", "true", NULL);
		break;
	case 1:
		if (!fork())
			ring_and_spin(area_slot(&area, 0));
		break;
	case 2:
		munmap(area.start, area.size);
		spin(MS);
		break;
	}
}

int main(int argc, char **argv)
{
	uint64_t end_ns;

	must(argc == 2);
	end_ns = clock_ns(CLOCK_MONOTONIC) + strtoul(argv[1], NULL, 10) * SECOND;
	ticked = mmap(NULL, sizeof(*ticked), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	srandom(getpid());
	while (clock_ns(CLOCK_MONOTONIC) < end_ns) {
		pid_t child = start_child(live_briefly, NULL);

		if (random() % 3 == 0) {
			nap(random() % (20 * MS));
			kill(child, SIGKILL);
		}
		waitpid(child, NULL, 0);
		nap(random() % (10 * MS));
	}
	printf("%lu\n", *ticked);
	return 0;
}
