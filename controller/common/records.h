/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Function records, read from an ELF file that may be damaged or hostile. */
#ifndef SBOCTL_RECORDS_H
#define SBOCTL_RECORDS_H

#include <stdbool.h>

#include <glib.h>
#include <libelf.h>

#include <sbo/record.h>

/**
 * struct records - the records of one executable, shared library or object
 * @list: const struct sbo_record *, in the file's order, one for each COMDAT function.
 *	Every string lies within its record, and every index is in range.
 * @nr_foreign: records left out of @list because they have another SBO_RECORD_ABI
 * @isa_names: the names of the file's SBO_NR_ISA_LEVELS instruction set levels
 * @elf: the open file, for reading symbols
 * @fd: its descriptor
 */
struct records {
	GPtrArray *list;
	unsigned int nr_foreign;
	const char *const *isa_names;
	Elf *elf;
	int fd;
};

/* An ELF file that SBO did not build has an empty list. Any other file is an error. */
struct records *records_read(const char *path, GError **error);
void records_free(struct records *records);

#endif /* SBOCTL_RECORDS_H */
