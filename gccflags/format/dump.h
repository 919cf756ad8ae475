/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The counters of a program built with -fmultiver_train=count. The plugin puts
 * one entry for each function in SBO_DUMP_SECTION. libsbo-count.a maps that
 * section onto a file in the folder that SBO_DUMP_VARIABLE names, so the file is
 * the section's bytes. A dump lasts only as long as the training that made it.
 */
#ifndef SBO_FORMAT_DUMP_H
#define SBO_FORMAT_DUMP_H

#include <stdint.h>

#define SBO_DUMP_SECTION "sbo_counts"
#define SBO_DUMP_VARIABLE "SBO_TRAIN_DIR"
#define SBO_DUMP_SUFFIX ".counts"
#define SBO_DUMP_MAGIC 0x53424f31
#define SBO_DUMP_ALIGN 8
#define SBO_DUMP_CANDIDATES 6

/* The Misra-Gries summary of one argument's values: each count is a lower bound. */
struct sbo_dump_argument {
	uint64_t position;
	uint64_t values[SBO_DUMP_CANDIDATES];
	uint64_t counts[SBO_DUMP_CANDIDATES];
};

struct sbo_dump_call {
	uint32_t counter;
	uint32_t symbol;
	uint32_t same_file;
};

/*
 * Fields mean what they do in struct sbo_profile_function. Strings are offsets
 * from the start of the entry, with 0 for none. The header is followed by:
 *
 *	uint64_t counts[nr_counts];
 *	struct sbo_dump_argument arguments[nr_arguments];
 *	uint32_t costs[nr_counts];
 *	struct sbo_dump_call calls[nr_calls];
 *	char strings[];
 */
struct sbo_dump_entry {
	uint32_t magic;
	uint32_t entry_size;
	uint32_t symbol;
	uint32_t file;
	uint32_t refusal;
	uint32_t checksum;
	uint32_t flags;
	uint32_t size;
	uint32_t nr_counts;
	uint32_t nr_arguments;
	uint32_t nr_calls;
	uint32_t reserved;
};

void sbo_count_argument(struct sbo_dump_argument *argument, uint64_t value);

#endif /* SBO_FORMAT_DUMP_H */
