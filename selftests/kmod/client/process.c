// SPDX-License-Identifier: GPL-3.0-or-later
#include <grp.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process.h"

void give_up(const char *file, int line, const char *condition)
{
	dprintf(STDERR_FILENO, "# %s:%d: not true: %s (errno: %m)\n", file, line, condition);
	_exit(EXIT_FAILURE);
}

uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	must(!clock_gettime(clock, &now));
	return now.tv_sec * SECOND + now.tv_nsec;
}

void spin(uint64_t task_ns)
{
	uint64_t end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + task_ns;

	while (clock_ns(CLOCK_THREAD_CPUTIME_ID) < end) {
		for (int i = 0; i < 10000; i++)
			asm volatile("");
	}
}

void nap(uint64_t ns)
{
	struct timespec length = { .tv_sec = ns / SECOND, .tv_nsec = ns % SECOND };

	nanosleep(&length, NULL);
}

void cause_faults(unsigned int count)
{
	size_t size = getpagesize();
	volatile char *memory;

	if (!count)
		return;

	memory = mmap(NULL, count * size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	must(memory != MAP_FAILED);
	madvise((void *)memory, count * size, MADV_NOHUGEPAGE);
	for (unsigned int i = 0; i < count; i++)
		(void)memory[i * size];
	munmap((void *)memory, count * size);
}

void stay_on_this_cpu(void)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(sched_getcpu(), &set);
	must(!sched_setaffinity(0, sizeof(set), &set));
}

pid_t start_child(void (*body)(void *data), void *data)
{
	pid_t child = fork();

	must(child >= 0);
	if (child)
		return child;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	body(data);
	_exit(EXIT_SUCCESS);
}

bool child_succeeds(pid_t child)
{
	int status;

	must(waitpid(child, &status, 0) == child);
	return !status;
}

bool succeeds_in_child(void (*body)(void *data), void *data)
{
	return child_succeeds(start_child(body, data));
}

void kill_child(pid_t child)
{
	must(!kill(child, SIGKILL));
	must(waitpid(child, NULL, 0) == child);
}

void spin_forever(void *unused __attribute__((unused)))
{
	for (;;)
		spin(SECOND);
}

/* Changing ids clears both of the properties that are then set again. */
void become(uid_t user)
{
	must(!setgroups(0, NULL) && !setresgid(user, user, user) && !setresuid(user, user, user));
	prctl(PR_SET_DUMPABLE, 1);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
}

unsigned long setting(const char *name, unsigned long otherwise)
{
	const char *text = getenv(name);

	return text ? strtoul(text, NULL, 0) : otherwise;
}
