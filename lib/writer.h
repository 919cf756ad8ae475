/* SPDX-License-Identifier: MIT */
/* Writing JSON to a file without stdio or malloc(), which the program may have torn down. */
#ifndef SBO_WRITER_H
#define SBO_WRITER_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

struct sbo_writer {
	long fd;
	uint64_t old_signal_mask;
	unsigned int length;
	bool failed;
	char last;
	char buffer[PATH_MAX];
};

/* In @path, "%p" stands for @pid and "%%" for '%'. @directory may be empty. */
bool sbo_writer_open(struct sbo_writer *writer, const char *directory, const char *path, long pid);
void sbo_writer_close(struct sbo_writer *writer);

/*
 * Copies @format, in which '#' stands for a uint64_t, '$' for a string to be quoted, '?' for a
 * boolean, and ';' for a comma unless a list has only just begun.
 */
void sbo_write(struct sbo_writer *writer, const char *format, ...);

#endif /* SBO_WRITER_H */
