// SPDX-License-Identifier: MIT
/* Giving each thread a struct sbo_thread, and keeping it up to date. */
#include <errno.h>
#include <time.h>

#include "kmod.h"
#include "log.h"

/* sbo_tls.spare is 0 at first, then the thread's index plus 1, or else this. */
#define NO_THREAD UINT32_MAX
/* A signal handler that jumps out of the library leaves it busy. So many refusals undo that. */
#define MAX_REFUSALS (1U << 20)

/* Linux encodes the id in that of the thread's clock, which libc knows without asking. */
uint32_t sbo_thread_id(void)
{
	clockid_t clock = 0;

	pthread_getcpuclockid(pthread_self(), &clock);
	return ~clock >> 3;
}

/*
 * A thread whose pthread_self() is the owner's is either the owner, coming through another
 * copy, or its successor on the same stack. Any other thread has to wait for the owner's
 * exit. The flipping bit settles a race between the two kinds.
 */
static bool claim(struct sbo_thread *thread, uintptr_t self, bool by_stack)
{
	uintptr_t owner = __atomic_load_n(&thread->owner, __ATOMIC_ACQUIRE);

	if (!owner || (by_stack && (owner & ~1UL) != self))
		return false;
	if (sem_trywait(&thread->exited) && !by_stack)
		return false;
	return __atomic_compare_exchange_n(&thread->owner, &owner, self | (~owner & 1), false,
					   __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

static struct sbo_thread *find_thread(struct sbo_runtime *runtime)
{
	uint32_t used = __atomic_load_n(&runtime->nr_threads, __ATOMIC_ACQUIRE);
	uintptr_t self = (uintptr_t)pthread_self();
	struct sbo_thread *thread;

	for (int by_stack = 1; by_stack >= 0; by_stack--) {
		for (thread = runtime->threads; thread < runtime->threads + used; thread++) {
			if (claim(thread, self, by_stack))
				return thread;
		}
	}
	do {
		if (used == SBO_MAX_THREADS)
			return NULL;
	} while (!__atomic_compare_exchange_n(&runtime->nr_threads, &used, used + 1, false,
					      __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
	thread = &runtime->threads[used];
	thread->index = used;
	sem_init(&thread->exited, 0, 0);
	__atomic_store_n(&thread->owner, self, __ATOMIC_RELEASE);
	return thread;
}

static void join(struct sbo_runtime *runtime)
{
	struct sbo_thread *thread;
	int saved_errno = errno;

	/* A signal handler that comes in meanwhile goes without. */
	sbo_tls.spare = NO_THREAD;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread = find_thread(runtime);
	if (thread) {
		uint32_t tid = sbo_thread_id();

		thread->fresh |= thread->tid != tid;
		thread->tid = tid;
		if (runtime->has_exit_key)
			pthread_setspecific(runtime->exit_key, &thread->exited);
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
		sbo_tls.spare = thread->index + 1;
	} else if (runtime->log) {
		runtime->log->out_of_threads = true;
	}
	errno = saved_errno;
}

/* Never waits. Returns NULL if there is no room, or if a signal has interrupted the library. */
struct sbo_thread *sbo_thread_lock(void)
{
	struct sbo_runtime *runtime = sbo_copy.runtime;
	struct sbo_thread *thread;

	if (!sbo_tls.spare)
		join(runtime);
	if (sbo_tls.spare == NO_THREAD)
		return NULL;
	thread = &runtime->threads[sbo_tls.spare - 1];
	return __atomic_fetch_add(&thread->busy, 1, __ATOMIC_ACQUIRE) % MAX_REFUSALS ? NULL :
										       thread;
}

static void restart_policies(struct sbo_thread *thread)
{
	thread->oaaao = (struct sbo_oaaao){};
	sbo_thread_void_orders(thread);
}

void sbo_thread_apply(struct sbo_thread *thread, const struct sbo_settings *settings)
{
	const char *old = (const char *)&thread->settings, *new = (const char *)settings;
	struct sbo_log *log = sbo_copy.runtime->log;
	size_t same = 0;

	while (same < sizeof(*settings) && old[same] == new[same])
		same++;
	if (same == sizeof(*settings) && thread->regime)
		return;
	thread->settings = *settings;
	thread->regime++;
	restart_policies(thread);
	if (log)
		log->latest_thread = thread;
}

/* The self engine is no more than this clock. The module, where present, adds its page. */
void sbo_thread_refresh(struct sbo_thread *thread)
{
	struct sbo_runtime *runtime = sbo_copy.runtime;
	uint64_t now_ns = sbo_clock_now(&runtime->clock);

	if (!thread->attached)
		thread->oaaao.current.time_ns += excess(now_ns, thread->now_ns);
	thread->now_ns = now_ns;
	if (thread->fresh) {
		thread->fresh = false;
		restart_policies(thread);
		if (!runtime->pages || !sbo_kmod_welcome(thread))
			sbo_thread_apply(thread, &runtime->settings);
	}
	if (runtime->pages)
		sbo_kmod_poll(thread);
}
