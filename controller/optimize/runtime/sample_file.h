/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The file through which a search build tells sboctl where its time went.
 *
 * sboctl creates it with a header and room for the samples. Every process of a run
 * maps that part, so nothing is lost to _exit() or a crash. Each executable and
 * shared object appends a module entry to the file as it is loaded.
 */
#ifndef SBO_SAMPLE_FILE_H
#define SBO_SAMPLE_FILE_H

#include <stdint.h>

#define SBO_SAMPLE_ENV "SBO_SAMPLE_FILE"
#define SBO_SAMPLE_STACK_WORDS 22
#define SBO_SAMPLE_FORMAT 1

/**
 * struct sbo_sample - where a thread was
 * @pc: the interrupted instruction
 * @stack: the link register if there is one, then the top of the stack, among which are the
 *	innermost return addresses
 * @image: names the address space. It survives fork() and changes at exec().
 * @cpu_ns: the thread's CPU time since its previous sample; 0 if never completed
 */
struct sbo_sample {
	uint64_t pc;
	uint64_t stack[SBO_SAMPLE_STACK_WORDS];
	uint32_t image;
	uint32_t cpu_ns;
};

/**
 * struct sbo_sample_header - the start of the file
 * @format: SBO_SAMPLE_FORMAT
 * @interval_ns: the mean time between samples, or 0 for the scheduler's tick alone
 * @capacity: the length of @samples
 * @taken: incremented atomically by the program. It passes @capacity if samples were lost.
 * @samples: in no particular order
 */
struct sbo_sample_header {
	uint32_t format;
	uint32_t interval_ns;
	uint64_t capacity;
	uint64_t taken;
	struct sbo_sample samples[];
};

/**
 * struct sbo_sample_module - an executable or a shared object; its path follows
 * @bias: what the loader added to the addresses in the ELF file
 * @start: its first address in memory
 * @end: the address after its last
 * @image: as in struct sbo_sample
 * @path_size: the bytes in the path, which has no NUL
 */
struct sbo_sample_module {
	uint64_t bias;
	uint64_t start;
	uint64_t end;
	uint32_t image;
	uint32_t path_size;
};

#endif /* SBO_SAMPLE_FILE_H */
