// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * A profiler that needs no privilege and no PMU, for search builds only.
 *
 * CPU-time timers fire at the scheduler's tick, which is far too seldom. Wall-clock
 * timers can fire often, but interrupt threads that sleep. So the tick starts a
 * thread's wall-clock timer, and each sample restarts it only if the thread has not
 * blocked since the one before. A sample carries the CPU time that it stands for,
 * so both kinds add up correctly.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/single_threaded.h>
#include <sys/uio.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "sample_file.h"
#include "threads.h"

/* Before the program's own constructors, and after its destructors. */
#define EARLY 101
/* A thread that takes a tick sooner than this after it woke did not cause that tick. */
#define JUST_WOKEN_NS 100000
#define SMALLEST_PAGE 4096

/* NULL unless this copy of the sampler is the one that samples the process. */
static struct sbo_sample_header *file;
static uint32_t image;

void sbo_sampler(void);

static uint64_t thread_cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* It stops at the end of the page, since the stack may end there. */
static void copy_stack(struct sbo_sample *sample, unsigned int first, uintptr_t top)
{
	size_t size = (SBO_SAMPLE_STACK_WORDS - first) * sizeof(*sample->stack);
	size_t in_page = SMALLEST_PAGE - top % SMALLEST_PAGE;

	/* Not memcpy(), which a sanitizer would check. */
	for (size_t i = 0; i < (size < in_page ? size : in_page) / sizeof(*sample->stack); i++)
		sample->stack[first + i] = ((const volatile uint64_t *)top)[i];
}

static void record(const mcontext_t *registers, uint64_t cpu_ns)
{
	uint64_t index = __atomic_fetch_add(&file->taken, 1, __ATOMIC_RELAXED);
	struct sbo_sample *sample;

	if (index >= file->capacity)
		return;
	sample = &file->samples[index];
#if defined(__x86_64__)
	sample->pc = registers->gregs[REG_RIP];
	copy_stack(sample, 0, registers->gregs[REG_RSP]);
#elif defined(__aarch64__)
	sample->pc = registers->pc;
	sample->stack[0] = registers->regs[30];
	copy_stack(sample, 1, registers->sp);
#else
#error "The sampler needs this machine's program counter."
#endif
	sample->image = image;
	sample->cpu_ns = cpu_ns < UINT32_MAX ? cpu_ns : UINT32_MAX;
}

/* The interval varies, so as not to fall in step with one of the program's loops. */
static void arm(struct sampled_thread *thread)
{
	uint64_t interval = file->interval_ns;

	thread->random = thread->random * 1664525 + 1013904223;
	if (interval)
		sbo_sampler_arm(thread, interval * 3 / 4 + (interval / 2 * thread->random >> 32));
}

/* Since the last time that this was asked. */
static bool has_slept(struct sampled_thread *thread)
{
	long before = thread->sleeps;
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	thread->sleeps = usage.ru_nvcsw;
	return thread->sleeps != before;
}

static void sample_thread(struct sampled_thread *thread, bool tick, const mcontext_t *registers)
{
	uint64_t now = thread_cpu_ns();
	/* A new thread may have the id of one that ended. */
	uint64_t ran = now >= thread->cpu_ns ? now - thread->cpu_ns : now;
	bool slept = has_slept(thread);

	__atomic_store_n(&thread->cpu_ns, now, __ATOMIC_RELAXED);
	record(registers, ran);

	/* Before Linux 6.4 every tick goes to the main thread, whichever thread ran. */
	if (tick && !__libc_single_threaded)
		sbo_sampler_pass_tick();
	if (!slept || (tick && ran > JUST_WOKEN_NS))
		arm(thread);
}

static void on_signal(int number __attribute__((unused)), siginfo_t *info, void *context)
{
	int saved_errno = errno;
	struct sampled_thread *thread = sbo_sampler_this_thread();

	if (thread && info->si_code == SI_TIMER)
		sample_thread(thread, !info->si_value.sival_int,
			      &((const ucontext_t *)context)->uc_mcontext);
	errno = saved_errno;
}

/* Runs again in the child of a fork(), which inherits no timers. */
static void start_timers(void)
{
	int saved_errno = errno;
	struct sampled_thread *thread;

	sbo_sampler_start_tick();
	thread = sbo_sampler_this_thread();
	/* A short run may end before its first tick. */
	if (thread) {
		thread->cpu_ns = thread_cpu_ns();
		has_slept(thread);
		arm(thread);
	}
	errno = saved_errno;
}

static void start_sampling(int fd)
{
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_flags = SA_SIGINFO | SA_RESTART };
	struct sbo_sample_header header;
	struct sigaction current;
	void *mapping;

	/* A handler means that a copy in another module is at work. */
	if (sigaction(SAMPLER_SIGNAL, NULL, &current) ||
	    (current.sa_handler != SIG_DFL && current.sa_handler != SIG_IGN))
		return;
	if (pread(fd, &header, sizeof(header), 0) != sizeof(header) ||
	    header.format != SBO_SAMPLE_FORMAT)
		return;
	mapping = mmap(NULL, sizeof(header) + header.capacity * sizeof(*header.samples),
		       PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (mapping == MAP_FAILED)
		return;
	file = mapping;
	sigaction(SAMPLER_SIGNAL, &action, NULL);
	pthread_atfork(NULL, NULL, start_timers);
	start_timers();
}

/* Describes the module if it is the one that holds this code. */
static int describe_module(struct dl_phdr_info *info, size_t size __attribute__((unused)), void *fd)
{
	struct sbo_sample_module module = { .bias = info->dlpi_addr, .start = UINT64_MAX };
	char path[PATH_MAX];
	struct iovec entry[] = { { &module, sizeof(module) }, { path, 0 } };

	for (unsigned int i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		uint64_t start = module.bias + segment->p_vaddr;

		if (segment->p_type != PT_LOAD)
			continue;
		if (start < module.start)
			module.start = start;
		module.end = start + segment->p_memsz;
	}
	if ((uintptr_t)&image < module.start || (uintptr_t)&image >= module.end)
		return 0;
	if (!realpath(*info->dlpi_name ? info->dlpi_name : "/proc/self/exe", path))
		return -1;
	module.image = image;
	module.path_size = strlen(path);
	entry[1].iov_len = module.path_size;
	return writev(*(const int *)fd, entry, 2) < 0 ? -1 : 1;
}

/* The kernel gives each new program random bytes, which every module and child sees. */
static uint32_t name_image(void)
{
	uint32_t random[4];

	memcpy(random, (const void *)getauxval(AT_RANDOM), sizeof(random));
	return random[0] ^ random[1] ^ random[2] ^ random[3];
}

__attribute__((constructor(EARLY))) void sbo_sampler(void)
{
	const char *path = secure_getenv(SBO_SAMPLE_ENV);
	int saved_errno = errno;
	int fd = path ? open(path, O_RDWR | O_APPEND | O_CLOEXEC) : -1;

	if (fd >= 0) {
		image = name_image();
		dl_iterate_phdr(describe_module, &fd);
		start_sampling(fd);
		close(fd);
	}
	errno = saved_errno;
}

/* The handler must not outlive a dlclose(). */
__attribute__((destructor(EARLY))) static void stop_sampling(void)
{
	if (!file)
		return;
	signal(SAMPLER_SIGNAL, SIG_DFL);
	sbo_sampler_stop_timers();
}
