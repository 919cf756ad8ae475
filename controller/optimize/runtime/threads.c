// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Timers are made by system call, since timer_create() may not be used in a signal
 * handler and needs librt on older systems. Threads are found by id in a table, since
 * nothing tells the sampler when one starts or ends.
 */
#include <dirent.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "threads.h"

#define MAX_THREADS 1024
/* Shorter than any scheduler tick, which is when the kernel checks CPU-time timers. */
#define TICK_NS 900000

/* The kernel's encoding of another thread's CPU clock. */
#define THREAD_CPU_CLOCK(tid) ((clockid_t)(~(unsigned int)(tid) << 3 | 6))

static struct sampled_thread threads[MAX_THREADS];
static unsigned int nr_threads;
/* Held to add a thread. Nobody waits for it. */
static bool adding;
static int tick = -1;

static int create_timer(clockid_t clock, pid_t tid)
{
	struct sigevent event = {
		.sigev_notify = tid ? SIGEV_THREAD_ID : SIGEV_SIGNAL,
		.sigev_signo = SAMPLER_SIGNAL,
		.sigev_value.sival_int = tid,
		._sigev_un._tid = tid,
	};
	int timer;

	return syscall(SYS_timer_create, clock, &event, &timer) ? -1 : timer;
}

static void set_timer(int timer, long delay_ns, long period_ns)
{
	struct itimerspec when = { .it_value.tv_nsec = delay_ns, .it_interval.tv_nsec = period_ns };

	syscall(SYS_timer_settime, timer, 0, &when, NULL);
}

void sbo_sampler_arm(const struct sampled_thread *thread, uint32_t delay_ns)
{
	set_timer(thread->timer, delay_ns, 0);
}

static void forget(struct sampled_thread *thread)
{
	__atomic_store_n(&thread->tid, 0, __ATOMIC_RELEASE);
	syscall(SYS_timer_delete, thread->timer);
}

static struct sampled_thread *find(pid_t tid)
{
	unsigned int used = __atomic_load_n(&nr_threads, __ATOMIC_ACQUIRE);

	for (unsigned int i = 0; i < used; i++)
		if (__atomic_load_n(&threads[i].tid, __ATOMIC_ACQUIRE) == tid)
			return &threads[i];
	return NULL;
}

static struct sampled_thread *free_entry(void)
{
	for (unsigned int i = 0; i < nr_threads; i++) {
		if (threads[i].tid && syscall(SYS_tgkill, getpid(), threads[i].tid, 0))
			forget(&threads[i]);
		if (!threads[i].tid)
			return &threads[i];
	}
	if (nr_threads == MAX_THREADS)
		return NULL;
	return &threads[__atomic_fetch_add(&nr_threads, 1, __ATOMIC_RELEASE)];
}

static struct sampled_thread *add(pid_t tid)
{
	struct sampled_thread *thread = free_entry();

	if (!thread)
		return NULL;
	thread->timer = create_timer(CLOCK_MONOTONIC, tid);
	if (thread->timer < 0)
		return NULL;
	thread->cpu_ns = 0;
	thread->sleeps = 0;
	thread->random = tid;
	__atomic_store_n(&thread->tid, tid, __ATOMIC_RELEASE);
	return thread;
}

static struct sampled_thread *find_or_add(pid_t tid)
{
	struct sampled_thread *thread = find(tid);

	if (thread || __atomic_test_and_set(&adding, __ATOMIC_ACQUIRE))
		return thread;
	thread = find(tid) ?: add(tid);
	__atomic_clear(&adding, __ATOMIC_RELEASE);
	return thread;
}

struct sampled_thread *sbo_sampler_this_thread(void)
{
	return find_or_add((pid_t)syscall(SYS_gettid));
}

static void arm_if_running(pid_t tid)
{
	struct sampled_thread *thread;
	struct timespec cpu;

	if (clock_gettime(THREAD_CPU_CLOCK(tid), &cpu))
		return;
	thread = find_or_add(tid);
	if (thread && cpu.tv_sec * 1000000000ULL + cpu.tv_nsec >
			      __atomic_load_n(&thread->cpu_ns, __ATOMIC_RELAXED) + TICK_NS)
		sbo_sampler_arm(thread, 1);
}

void sbo_sampler_pass_tick(void)
{
	int tasks = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct dirent64 buffer[4];
	long size;

	if (tasks < 0)
		return;
	while ((size = syscall(SYS_getdents64, tasks, buffer, sizeof(buffer))) > 0) {
		const struct dirent64 *entry;

		for (long at = 0; at < size; at += entry->d_reclen) {
			entry = (const void *)((const char *)buffer + at);
			if (entry->d_name[0] != '.')
				arm_if_running((pid_t)strtol(entry->d_name, NULL, 10));
		}
	}
	close(tasks);
}

void sbo_sampler_start_tick(void)
{
	memset(threads, 0, nr_threads * sizeof(*threads));
	nr_threads = 0;
	adding = false;
	tick = create_timer(CLOCK_PROCESS_CPUTIME_ID, 0);
	set_timer(tick, TICK_NS, TICK_NS);
}

void sbo_sampler_stop_timers(void)
{
	syscall(SYS_timer_delete, tick);
	for (unsigned int i = 0; i < nr_threads; i++)
		if (threads[i].tid)
			forget(&threads[i]);
}
