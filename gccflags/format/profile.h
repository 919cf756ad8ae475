/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Profiles: how often each block of each function ran. A program built with
 * -fmultiver_train=count leaves dumps (dump.h). sboctl merges them by group of
 * inputs, and saves the part that a plan needs as its profile file.
 *
 * Functions are those that remain after GCC's early inlining, so one may be
 * called "foo.part.0". The plugin versions them at that same point.
 */
#ifndef SBO_FORMAT_PROFILE_H
#define SBO_FORMAT_PROFILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "list.h"

#define SBO_PROFILE_FORMAT 1

enum sbo_profile_flags {
	/* Other files can call it. */
	SBO_PROFILE_PUBLIC = 1 << 0,
	SBO_PROFILE_ADDRESS_TAKEN = 1 << 1,
	/* An inline function or a template: it has no file, and each file has a copy. */
	SBO_PROFILE_COMDAT = 1 << 2,
	/* It may be interposed, so a caller's version cannot copy it. */
	SBO_PROFILE_INTERPOSABLE = 1 << 3,
	SBO_PROFILE_HAS_LOOP = 1 << 4,
};

/**
 * struct sbo_profile_call - the direct calls from one function to another
 * @symbol: the callee, which may be in a library that was not profiled
 * @count: how many there were
 * @same_file: the caller's file has the callee's body
 */
struct sbo_profile_call {
	char *symbol;
	uint64_t count;
	bool same_file;
};

/**
 * struct sbo_profile_value - a common value of an integer argument
 * @argument: its position, from 0
 * @value: its bits
 * @count: how many calls had it, at least
 */
struct sbo_profile_value {
	unsigned int argument;
	uint64_t value;
	uint64_t count;
};

/**
 * struct sbo_profile_function - one function that ran
 * @symbol: the name as the linker spells it
 * @file: its translation unit; absolute in a dump, and NULL if SBO_PROFILE_COMDAT
 * @checksum: of its control flow and statements; a profile with another is stale
 * @counts: the number of calls, then counts that only the plugin can place
 * @values: the commonest values of its arguments
 * @flags: enum sbo_profile_flags
 * @size: GCC's estimate of the instructions in its body
 * @cost: an estimate of the instructions it executed, without its callees
 * @calls: its direct calls that ran
 * @refusal: why it cannot be versioned, or NULL
 *
 * A profile file keeps nothing from @flags on.
 */
struct sbo_profile_function {
	char *symbol;
	char *file;
	uint32_t checksum;
	SBO_LIST(uint64_t) counts;
	SBO_LIST(struct sbo_profile_value) values;
	unsigned int flags;
	unsigned int size;
	double cost;
	SBO_LIST(struct sbo_profile_call) calls;
	char *refusal;
};

/**
 * struct sbo_profile - what one input, or one group of inputs, did; all zeroes is empty
 * @group: the name by which a plan refers to it, or NULL
 * @functions: sorted by symbol, file and checksum. A file that is compiled twice with
 *	other macros may give two functions that differ only in their checksum.
 */
struct sbo_profile {
	char *group;
	SBO_LIST(struct sbo_profile_function) functions;
};

struct sbo_profile_file {
	SBO_LIST(struct sbo_profile) groups;
};

/* Functions that return char * give NULL, or a message to free(). */
char *sbo_profile_add_dump(struct sbo_profile *profile, const char *path);
/* Adds @from, with its counts multiplied by @weight. */
void sbo_profile_merge(struct sbo_profile *into, const struct sbo_profile *from, double weight);
/* Returns the first function called @symbol, after which any others follow, or NULL. */
const struct sbo_profile_function *sbo_profile_find(const struct sbo_profile *profile,
						    const char *symbol);
void sbo_profile_free(struct sbo_profile *profile);

/* For readers: add to what a function has, then sort, which also joins duplicates. */
void sbo_profile_add_value(struct sbo_profile_function *function, unsigned int argument,
			   uint64_t value, uint64_t count);
void sbo_profile_add_call(struct sbo_profile_function *function, const char *symbol, uint64_t count,
			  bool same_file);
void sbo_profile_sort(struct sbo_profile *profile);

/* A profile file is its header, then each group followed by its functions. */
void sbo_profile_write_header(FILE *out);
void sbo_profile_write_group(const char *group, FILE *out);
/* @file stands in for @function->file, and is spelled as in the plan. */
void sbo_profile_write_function(const struct sbo_profile_function *function, const char *file,
				FILE *out);
char *sbo_profile_file_read(struct sbo_profile_file *file, const char *path);
void sbo_profile_file_free(struct sbo_profile_file *file);

#endif /* SBO_FORMAT_PROFILE_H */
