/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the tests of the file formats share. They are built with the sanitizers. */
#ifndef SELFTESTS_FUZZ_H
#define SELFTESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* A number below @limit. The sequence depends on $SBO_FUZZ_SEED alone, which defaults to 1. */
size_t below(size_t limit);

#define ANY_OF(array) ((array)[below(sizeof(array) / sizeof(*(array)))])

/* The path of a file that holds @bytes until the next call. */
const char *file_with(const void *bytes, size_t size);

/* The path of a file in this folder, until the next call. */
const char *sample_path(const char *name);

/* AddressSanitizer has it, but GCC ships no header for it. */
size_t __sanitizer_get_current_allocated_bytes(void);
#define heap_in_use __sanitizer_get_current_allocated_bytes

enum format {
	PLAN,
	PRESET,
	PROFILE,
};

/*
 * Reads the file. Returns the reader's message, or NULL after setting *@meaning to the file
 * as SBO would write it. The caller frees either.
 */
char *read_as(enum format format, const char *path, char **meaning);

#endif
