/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which versioned function each piece of code belongs to, by the names in <sbo/record.h>. */
#ifndef SBOCTL_SYMBOLS_H
#define SBOCTL_SYMBOLS_H

#include "records.h"

enum code_kind {
	CODE_ORDINARY,
	CODE_TRAMPOLINE,
	CODE_VERSION,
	/* A version's copy of a callee. */
	CODE_CALLEE,
};

/**
 * struct code_symbol - a function in the symbol table
 * @start: its address, or in an object file its offset
 * @size: its bytes
 * @section: the index of its section
 * @kind: what it is to SBO
 * @record: the index of its owner in the list of records, or -1
 * @version: its index in that record, or -1
 */
struct code_symbol {
	uint64_t start;
	uint64_t size;
	unsigned int section;
	enum code_kind kind;
	int record;
	int version;
};

/* Returns an array of struct code_symbol, which is empty for a stripped file. */
GArray *symbols_read(const struct records *records);

/* The bytes in all the file's executable sections. */
uint64_t symbols_text_size(const struct records *records);

#endif /* SBOCTL_SYMBOLS_H */
