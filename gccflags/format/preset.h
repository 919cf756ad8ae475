/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Presets: named sets of compiler flags, one to a NAME.preset file. */
#ifndef SBO_FORMAT_PRESET_H
#define SBO_FORMAT_PRESET_H

#include <stdbool.h>

#include "list.h"

#define SBO_PRESET_FORMAT 1
#define SBO_PRESET_SUFFIX ".preset"

/* How sboctl optimize uses a preset. */
enum sbo_preset_search {
	/* Only when the user names it. */
	SBO_SEARCH_NEVER,
	/* As a whole version, in the first round. */
	SBO_SEARCH_START,
	/* On top of a function's best version so far. */
	SBO_SEARCH_TWEAK,
};

/* The plugin's own passes. */
enum sbo_rewrite {
	SBO_REWRITE_DISJOINT = 1 << 0,
	SBO_REWRITE_SELECT = 1 << 1,
	SBO_REWRITE_DIVERT = 1 << 2,
	SBO_REWRITE_PACK = 1 << 3,
	SBO_REWRITE_SCAN = 1 << 4,
	SBO_REWRITE_SLICE = 1 << 5,
	SBO_REWRITE_NARROW = 1 << 6,
};

/* In the order of those bits, and ending in NULL. */
extern const char *const sbo_rewrite_names[];

/**
 * struct sbo_preset - what a preset file says
 * @machine: the only machine it suits, or NULL for any
 * @flags: its optimisation flags
 * @tuning: its -m flags that add no instructions, as the target attribute spells them
 * @isa: the instruction set level that its other -m flags need
 * @search: its part in a search
 * @priority: tweaks with a higher one are tried first when time is short
 * @rewrites: enum sbo_rewrite
 * @specialize: add copies of the function for the commonest values of its arguments
 * @needs_profile: it has an effect only on a version with a profile
 * @line: where its flags were read
 */
struct sbo_preset {
	char *machine;
	struct sbo_words flags;
	struct sbo_words tuning;
	unsigned int isa;
	enum sbo_preset_search search;
	unsigned int priority;
	unsigned int rewrites;
	bool specialize;
	bool needs_profile;
	unsigned int line;
};

/* Returns NULL, or a message to free() that names the file, the line and the remedy. */
char *sbo_preset_read(struct sbo_preset *preset, const char *path);
void sbo_preset_free(struct sbo_preset *preset);

#endif /* SBO_FORMAT_PRESET_H */
