/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Recipes: the ways in which the search may compile a function. */
#ifndef SBOCTL_OPTIMIZE_RECIPE_H
#define SBOCTL_OPTIMIZE_RECIPE_H

#include <stdint.h>

#include <glib.h>

#include "format/preset.h"

#define MAX_TWEAKS 64

struct named_preset {
	char *name;
	struct sbo_preset preset;
};

/**
 * struct cookbook - the presets that a search may use, as struct named_preset
 * @starts: whole versions that this CPU runs, highest instruction set first
 * @tweaks: additions to a version, highest priority first
 * @unrunnable: versions that the user asked for and this CPU cannot run
 * @isa: this CPU's instruction set level
 */
struct cookbook {
	GPtrArray *starts;
	GPtrArray *tweaks;
	GPtrArray *unrunnable;
	unsigned int isa;
};

/* A recipe's profile is none, that of all inputs, or that of one group of them. */
enum {
	PROFILE_NONE,
	PROFILE_ALL,
	PROFILE_FIRST_GROUP,
};

/**
 * struct recipe - one way to compile; all zeroes is base
 * @start: the first preset
 * @tweaks: a bit for each of the cookbook's tweaks that follows it
 * @profile: what guides it
 */
struct recipe {
	const struct named_preset *start;
	uint64_t tweaks;
	unsigned int profile;
};

/*
 * Reads the presets for @machine from @folders, where a later folder overrides an
 * earlier. @only, if not NULL, names the starts, and then there are no tweaks.
 */
struct cookbook *cookbook_read(const char *const *folders, const char *const *only,
			       const char *machine, unsigned int isa, GError **error);
void cookbook_free(struct cookbook *book);

bool recipe_equal(const struct recipe *a, const struct recipe *b);
unsigned int recipe_isa(const struct cookbook *book, const struct recipe *recipe);
/* How many things it adds to its start. Of two recipes that tie, the simpler wins. */
unsigned int recipe_complexity(const struct recipe *recipe);
/* Whether tweak @part adds nothing to tweak @whole. */
bool tweak_includes(const struct cookbook *book, unsigned int whole, unsigned int part);
/* Fails if the tweak is there already, would do nothing, or would undo another. */
bool recipe_add_tweak(const struct cookbook *book, struct recipe *recipe, unsigned int tweak);
/* Changes the profile, and removes any tweak that needed the old one. */
struct recipe recipe_with_profile(const struct cookbook *book, struct recipe recipe,
				  unsigned int profile);
void recipe_list_presets(const struct cookbook *book, const struct recipe *recipe,
			 struct sbo_words *presets);

/* Such as "v4-pgo2-unroll", of any length. */
char *recipe_name(const struct cookbook *book, const struct recipe *recipe);
/* The group's name in the profile file, for free(); NULL for PROFILE_NONE. */
char *profile_name(unsigned int profile);

#endif /* SBOCTL_OPTIMIZE_RECIPE_H */
