/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How much code the versions add, from the symbols that <sbo/record.h> names. */
#ifndef SBOCTL_GROWTH_H
#define SBOCTL_GROWTH_H

#include "common/records.h"

/**
 * struct growth - sizes in bytes
 * @has_symbols: false for a stripped file, of which only @text is known
 * @text: all the code in the file
 * @added: trampolines, copies of callees, and every version but base
 * @shared: the part of @added that is callees shared by functions outside a plan
 * @versions: for each record, the size of each version with the callees it alone uses
 */
struct growth {
	bool has_symbols;
	uint64_t text;
	uint64_t added;
	uint64_t shared;
	uint64_t (*versions)[SBO_MAX_VERSIONS];
};

void growth_measure(struct growth *growth, const struct records *records);
void growth_free(struct growth *growth);

#endif /* SBOCTL_GROWTH_H */
