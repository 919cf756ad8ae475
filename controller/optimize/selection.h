/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which versions the final build keeps. */
#ifndef SBOCTL_OPTIMIZE_SELECTION_H
#define SBOCTL_OPTIMIZE_SELECTION_H

#include "evidence.h"

/**
 * struct selection - the terms on which versions are kept
 * @book: the presets
 * @inputs: the training inputs
 * @text_bytes: the plain build's machine code, which growth is measured against
 * @cautious: keep only large, certain gains that hold on every input
 */
struct selection {
	const struct cookbook *book;
	const struct input_groups *inputs;
	size_t text_bytes;
	bool cautious;
};

/* Sets every unit's lineup, with names, and its starts. Returns the bytes that they add. */
size_t select_versions(GPtrArray *units, const struct selection *terms);

/* Why a unit that ended with no versions has none. */
const char *reason_for_no_versions(const struct unit *unit, const struct selection *terms);

#endif /* SBOCTL_OPTIMIZE_SELECTION_H */
