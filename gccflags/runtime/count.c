// SPDX-License-Identifier: MIT
/*
 * libsbo-count.a, which -fmultiver_train=count links. It maps the counters onto a file,
 * so they survive _exit(), exec and fatal signals, and forked children add to them.
 */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "format/dump.h"

/* The largest page that Linux uses on the machine. */
#ifdef __aarch64__
#define PAGE_BYTES "65536"
#else
#define PAGE_BYTES "4096"
#endif

/* This object is linked last, so the section both starts and ends at a page's edge. */
__asm__(".pushsection " SBO_DUMP_SECTION ", \"awR\"\n.balign " PAGE_BYTES "\n.popsection");

extern char counts_start[] __asm__("__start_" SBO_DUMP_SECTION)
	__attribute__((visibility("hidden")));
extern char counts_end[] __asm__("__stop_" SBO_DUMP_SECTION) __attribute__((visibility("hidden")));

static void map_counts(const char *folder, size_t size)
{
	char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), "%s/XXXXXX" SBO_DUMP_SUFFIX, folder);
	fd = mkostemps(path, strlen(SBO_DUMP_SUFFIX), O_CLOEXEC);
	if (fd < 0)
		return;
	if (write(fd, counts_start, size) != (ssize_t)size ||
	    mmap(counts_start, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) ==
		    MAP_FAILED)
		unlink(path);
	close(fd);
}

__attribute__((constructor(101))) static void start_counting(void)
{
	const char *folder = secure_getenv(SBO_DUMP_VARIABLE);
	size_t size = ((uintptr_t)counts_end - (uintptr_t)counts_start) & -(size_t)getpagesize();
	int saved_errno = errno;

	if (folder && size)
		map_counts(folder, size);
	errno = saved_errno;
}

/* Threads race here as they do on the other counters, which loses only some counts. */
void sbo_count_argument(struct sbo_dump_argument *argument, uint64_t value)
{
	int vacant = -1;

	for (int i = 0; i < SBO_DUMP_CANDIDATES; i++) {
		if (argument->values[i] == value) {
			argument->counts[i]++;
			return;
		}
		if (!argument->counts[i])
			vacant = i;
	}
	if (vacant >= 0) {
		argument->values[vacant] = value;
		argument->counts[vacant] = 1;
		return;
	}
	for (int i = 0; i < SBO_DUMP_CANDIDATES; i++) {
		uint64_t count = __atomic_load_n(&argument->counts[i], __ATOMIC_RELAXED);

		argument->counts[i] = count - !!count;
	}
}
