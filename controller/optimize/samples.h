/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns the samples from a run of a search build into time for each unit. */
#ifndef SBOCTL_OPTIMIZE_SAMPLES_H
#define SBOCTL_OPTIMIZE_SAMPLES_H

#include "common/records.h"

/* A sum of samples. @squares gives its variance. */
struct tally {
	double ns;
	double squares;
};

/**
 * struct module - an executable or a shared object that ran
 * @records: its function records, whose plan_index names the units
 * @symbols: struct code_symbol, for the code of units alone, by address
 */
struct module {
	struct records *records;
	GArray *symbols;
};

/* A table from path to struct module, which samples_read() fills as it meets them. */
GHashTable *modules_new(void);

/* Makes the file for one run. @interval_ns is 0 for the scheduler's tick alone. */
bool samples_create(const char *path, uint32_t interval_ns, uint64_t capacity, GError **error);

/*
 * Adds the samples to @tallies, which is indexed by position in the plan. Element 0
 * takes whatever is in no unit. If the file filled up, the samples are scaled to stand
 * for the lost ones too.
 */
bool samples_read(const char *path, GHashTable *modules, struct tally *tallies,
		  unsigned int nr_tallies, GError **error);

#endif /* SBOCTL_OPTIMIZE_SAMPLES_H */
