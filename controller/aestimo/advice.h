/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds a small set of inputs that trains as well as all of them. */
#ifndef SBOCTL_AESTIMO_ADVICE_H
#define SBOCTL_AESTIMO_ADVICE_H

#include "results.h"

/* The contrasts, one for each input, are from times that had no part in choosing the set. */
struct advice {
	struct training training; /* has no name if no build worked on every input */
	unsigned int size;
	struct contrast *to_plain;
	struct contrast *to_merged;
	struct row **rows;
	unsigned int nr_inputs;
};

/* Builds and times each set that it tries. Call advice_clear() whatever it returns. */
bool advice_find(struct advice *advice, struct experiment *experiment, const struct results *pgo,
		 GError **error);
void advice_clear(struct advice *advice);

#endif /* SBOCTL_AESTIMO_ADVICE_H */
