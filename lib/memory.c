// SPDX-License-Identifier: MIT
/*
 * Address space is reserved at start-up, since a trampoline can ask for none. Only the
 * pages that get touched cost memory.
 *
 * Here and elsewhere, syscall() keeps clear of wrappers that a program may have replaced,
 * and of cancellation points. It is also one symbol to bind at start-up instead of many.
 */
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime.h"

#define SMALLEST_HUGE_PAGE (2UL << 20)

void *sbo_map(size_t size)
{
	long start = syscall(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0L);

	if (start == -1)
		return NULL;
	if (size >= SMALLEST_HUGE_PAGE)
		syscall(SYS_madvise, start, size, MADV_NOHUGEPAGE);
	return (void *)start;
}

/* So that a child of any kind of fork reports only what it did itself. */
void sbo_wipe_on_fork(void *start, size_t size)
{
	syscall(SYS_madvise, start, size, MADV_WIPEONFORK);
}
