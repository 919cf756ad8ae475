// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kmod.h"
#include "log.h"

/* A thread or process that ends sooner than this never pays for a page or a tick. */
#define ATTACH_AFTER_NS (2 * NS_PER_MS)
/* oaaao's phases end on ticks, so it asks for at least this many in each. */
#define TICKS_PER_PHASE 8

struct snapshot {
	uint32_t seq;
	uint32_t state;
	uint32_t names_generation;
	struct sbo_sample sample;
	struct sbo_settings settings;
};

static const char *failure(int error)
{
	if (error == EACCES || error == EPERM)
		return "permission denied: join the group sbo";
	return error == EPROTO ? "the module has another ABI version" : "the module refused";
}

void sbo_kmod_open(struct sbo_runtime *runtime, struct sbo_settings *published)
{
	struct sbo_hello hello = { .size = sizeof(hello), .abi = SBO_ABI_VERSION };
	long fd = syscall(SYS_openat, AT_FDCWD, SBO_DEVICE_PATH, O_RDWR | O_CLOEXEC | O_NOCTTY);
	long pages = -1;

	if (fd >= 0 && syscall(SYS_ioctl, fd, SBO_IOC_HELLO, &hello) == 0)
		pages = syscall(SYS_mmap, NULL, (size_t)hello.slot_size * SBO_MAX_THREADS,
				PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0L);
	if (pages != -1) {
		runtime->pages = (char *)pages;
		runtime->slot_size = hello.slot_size;
		*published = hello.settings;
	} else if (errno != ENOENT) {
		sbo_log_problem(runtime->log, SBO_DEVICE_PATH, "", failure(errno),
				"; the self engine ran");
	}
	if (fd >= 0)
		syscall(SYS_close, fd);
}

/* Fails, rather than waits, while the module is writing. The next call tries again. */
static bool read_page(const struct sbo_page *page, struct snapshot *snapshot)
{
	struct sbo_settings published;

	snapshot->seq = __atomic_load_n(&page->seq, __ATOMIC_ACQUIRE);
	snapshot->state = page->state;
	snapshot->names_generation = page->names.generation;
	snapshot->sample = page->sample;
	published = page->settings;
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	sbo_resolve_settings(sbo_copy.runtime, &published, &snapshot->settings);
	return !(snapshot->seq & 1) &&
	       snapshot->seq == __atomic_load_n(&page->seq, __ATOMIC_RELAXED);
}

static void detach(struct sbo_thread *thread)
{
	thread->page = NULL;
	thread->attached = false;
	thread->sample = (struct sbo_sample){};
}

/* The first slot has the process's settings, whichever thread it belongs to. */
bool sbo_kmod_welcome(struct sbo_thread *thread)
{
	struct snapshot snapshot;

	detach(thread);
	thread->attach_at_ns = thread->now_ns + ATTACH_AFTER_NS;
	if (thread->now_ns < ATTACH_AFTER_NS ||
	    !read_page((const void *)sbo_copy.runtime->pages, &snapshot) ||
	    snapshot.state == SBO_STATE_REFUSED)
		return false;
	sbo_thread_apply(thread, &snapshot.settings);
	return true;
}

static void take_sample(struct sbo_thread *thread, const struct sbo_sample *sample)
{
	struct sbo_progress *progress = &thread->oaaao.current;
	const struct sbo_sample *last = &thread->sample;
	bool changed = sample->holds != last->holds;

	if (thread->attached && sample->epoch == last->epoch) {
		uint64_t time_ns = excess(sample->time_ns, last->time_ns);

		progress->time_ns += time_ns;
		if (sample->valid & 1U << SBO_COUNTER_INSTRUCTIONS) {
			progress->counted_ns += time_ns;
			progress->instructions += excess(sample->counters[SBO_COUNTER_INSTRUCTIONS],
							 last->counters[SBO_COUNTER_INSTRUCTIONS]);
		}
	}
	thread->sample = *sample;
	if (changed) {
		sbo_thread_void_orders(thread);
		sbo_log_scenarios(thread);
	}
}

static void ask_for_tick(const struct sbo_thread *thread)
{
	const struct sbo_settings *settings = &thread->settings;
	uint64_t phase_ns =
		lesser(settings->t1_ns ?: SBO_OAAAO_T1_NS, settings->t2_ns ?: SBO_OAAAO_T2_NS);

	thread->page->notes.tick_ns = settings->policy == SBO_POLICY_ID_OAAAO ?
					      lesser(phase_ns / TICKS_PER_PHASE, UINT32_MAX) :
					      0;
}

void sbo_kmod_poll(struct sbo_thread *thread)
{
	struct sbo_runtime *runtime = sbo_copy.runtime;
	struct snapshot snapshot;

	if (!thread->page) {
		if (thread->now_ns < thread->attach_at_ns)
			return;
		thread->page =
			(void *)(runtime->pages + thread->index * (size_t)runtime->slot_size);
		/* No page shows an odd number for long. */
		thread->seq = 1;
		sbo_page_ring(thread->page);
	}
	/* A child of fork() has a new page, whose number could happen to be the old one's. */
	if ((__atomic_load_n(&thread->page->seq, __ATOMIC_RELAXED) == thread->seq &&
	     thread->page->state != SBO_STATE_DETACHED) ||
	    !read_page(thread->page, &snapshot))
		return;
	if (snapshot.state == SBO_STATE_REFUSED) {
		detach(thread);
		thread->attach_at_ns = SBO_FOREVER;
		if (runtime->log)
			runtime->log->refused = true;
		return;
	}
	thread->seq = snapshot.seq;
	sbo_thread_apply(thread, &snapshot.settings);
	if (snapshot.state != SBO_STATE_ATTACHED)
		snapshot.sample = (struct sbo_sample){};
	else if (runtime->log && !runtime->log->attached)
		runtime->log->attached = true;
	/* New rules give the scenarios' bits new meanings. */
	if (snapshot.names_generation != thread->names_generation) {
		thread->names_generation = snapshot.names_generation;
		sbo_thread_void_orders(thread);
	}
	take_sample(thread, &snapshot.sample);
	thread->attached = snapshot.state == SBO_STATE_ATTACHED;
	if (snapshot.state == SBO_STATE_DETACHED)
		sbo_page_ring(thread->page);
	ask_for_tick(thread);
}
