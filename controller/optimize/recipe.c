// SPDX-License-Identifier: GPL-3.0-or-later
#include <string.h>

#include "common/cli.h"
#include "graph.h"
#include "recipe.h"

static void named_preset_free(void *item)
{
	struct named_preset *named = item;

	sbo_preset_free(&named->preset);
	g_free(named->name);
	g_free(named);
}

void cookbook_free(struct cookbook *book)
{
	if (!book)
		return;
	g_ptr_array_unref(book->starts);
	g_ptr_array_unref(book->tweaks);
	g_ptr_array_unref(book->unrunnable);
	g_free(book);
}

static bool list_presets(GHashTable *paths, const char *folder, GError **error)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, error);

	if (!dir)
		return false;
	for (const char *name; (name = g_dir_read_name(dir));)
		if (g_str_has_suffix(name, SBO_PRESET_SUFFIX))
			g_hash_table_insert(
				paths, g_strndup(name, strlen(name) - strlen(SBO_PRESET_SUFFIX)),
				g_build_filename(folder, name, NULL));
	return true;
}

/* Returns the list on which @preset belongs, or NULL. */
static GPtrArray *shelf_for(const struct cookbook *book, const struct sbo_preset *preset,
			    bool asked_for)
{
	if (preset->isa > book->isa)
		return asked_for ? book->unrunnable : NULL;
	if (asked_for || preset->search == SBO_SEARCH_START)
		return book->starts;
	return preset->search == SBO_SEARCH_TWEAK ? book->tweaks : NULL;
}

static bool add_preset(struct cookbook *book, const char *name, const char *path,
		       const char *machine, bool asked_for, GError **error)
{
	struct named_preset *named = g_new0(struct named_preset, 1);
	g_autofree char *problem = sbo_preset_read(&named->preset, path);
	bool suits = !named->preset.machine || g_str_equal(named->preset.machine, machine);
	GPtrArray *shelf = !problem && suits ? shelf_for(book, &named->preset, asked_for) : NULL;

	named->name = g_strdup(name);
	if (shelf)
		g_ptr_array_add(shelf, named);
	else
		named_preset_free(named);
	if (problem)
		return set_error(error, "%s", problem);
	if (asked_for && !suits)
		return set_error(error, "preset '%s' is not for %s; take it out of --versions",
				 name, machine);
	return true;
}

static int by_priority(gconstpointer a, gconstpointer b)
{
	const struct named_preset *left = *(struct named_preset *const *)a;
	const struct named_preset *right = *(struct named_preset *const *)b;

	if (left->preset.priority != right->preset.priority)
		return left->preset.priority > right->preset.priority ? -1 : 1;
	return strcmp(left->name, right->name);
}

static int by_isa(gconstpointer a, gconstpointer b)
{
	int left = (*(struct named_preset *const *)a)->preset.isa;
	int right = (*(struct named_preset *const *)b)->preset.isa;

	return right - left ?: by_priority(a, b);
}

static bool fill(struct cookbook *book, const char *const *folders, const char *const *only,
		 const char *machine, GError **error)
{
	g_autoptr(GHashTable) paths =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	GHashTableIter iter;
	void *name, *path;

	for (; *folders; folders++)
		if (!list_presets(paths, *folders, error))
			return false;
	for (const char *const *wanted = only; wanted && *wanted; wanted++)
		if (!g_hash_table_contains(paths, *wanted))
			return set_error(error,
					 "there is no preset '%s'; name its folder with --presets",
					 *wanted);

	/* Every function has base, without asking. */
	g_hash_table_remove(paths, "base");
	g_hash_table_iter_init(&iter, paths);
	while (g_hash_table_iter_next(&iter, &name, &path))
		if ((!only || g_strv_contains(only, name)) &&
		    !add_preset(book, name, path, machine, only, error))
			return false;

	if (!book->starts->len)
		return set_error(error, "no preset to try runs on this CPU; add one to --versions");
	if (book->tweaks->len > MAX_TWEAKS)
		return set_error(error, "%u presets are tweaks, and the limit is %d; remove some",
				 book->tweaks->len, MAX_TWEAKS);
	g_ptr_array_sort(book->starts, by_isa);
	g_ptr_array_sort(book->tweaks, by_priority);
	g_ptr_array_sort(book->unrunnable, by_isa);
	return true;
}

struct cookbook *cookbook_read(const char *const *folders, const char *const *only,
			       const char *machine, unsigned int isa, GError **error)
{
	struct cookbook *book = g_new(struct cookbook, 1);

	book->starts = g_ptr_array_new_with_free_func(named_preset_free);
	book->tweaks = g_ptr_array_new_with_free_func(named_preset_free);
	book->unrunnable = g_ptr_array_new_with_free_func(named_preset_free);
	book->isa = isa;
	if (!fill(book, folders, only, machine, error))
		g_clear_pointer(&book, cookbook_free);
	return book;
}

bool recipe_equal(const struct recipe *a, const struct recipe *b)
{
	return a->start == b->start && a->tweaks == b->tweaks && a->profile == b->profile;
}

/* The tweak with that number if the recipe has it, else NULL. */
static const struct named_preset *tweak_of(const struct cookbook *book, const struct recipe *recipe,
					   unsigned int tweak)
{
	return recipe->tweaks >> tweak & 1 ? book->tweaks->pdata[tweak] : NULL;
}

unsigned int recipe_isa(const struct cookbook *book, const struct recipe *recipe)
{
	unsigned int isa = recipe->start ? recipe->start->preset.isa : 0;

	for (unsigned int i = 0; i < book->tweaks->len; i++)
		if (tweak_of(book, recipe, i))
			isa = MAX(isa, tweak_of(book, recipe, i)->preset.isa);
	return isa;
}

unsigned int recipe_complexity(const struct recipe *recipe)
{
	return __builtin_popcountll(recipe->tweaks) + MIN(recipe->profile, PROFILE_FIRST_GROUP);
}

/* Whether the two lists give one option different values. */
static bool disagree(const struct sbo_words *a, const struct sbo_words *b)
{
	sbo_for_each(left, a) {
		const char *value = strrchr(*left, '=');

		sbo_for_each(right, b)
			if (value && !strncmp(*left, *right, value + 1 - *left) &&
			    !g_str_equal(*left, *right))
				return true;
	}
	return false;
}

static bool is_part_of(const struct sbo_preset *part, const struct sbo_preset *whole)
{
	bool has_flags = part->line;

	return !has_flags && (part->rewrites || part->specialize) &&
	       !(part->rewrites & ~whole->rewrites) && (!part->specialize || whole->specialize);
}

bool tweak_includes(const struct cookbook *book, unsigned int whole, unsigned int part)
{
	const struct named_preset *ours = book->tweaks->pdata[whole];
	const struct named_preset *its = book->tweaks->pdata[part];

	return whole == part || is_part_of(&its->preset, &ours->preset);
}

bool recipe_add_tweak(const struct cookbook *book, struct recipe *recipe, unsigned int tweak)
{
	const struct named_preset *added = book->tweaks->pdata[tweak];

	if (tweak_of(book, recipe, tweak) ||
	    (added->preset.needs_profile && recipe->profile == PROFILE_NONE))
		return false;
	for (unsigned int i = 0; i < book->tweaks->len; i++) {
		const struct named_preset *other = tweak_of(book, recipe, i);

		if (other && (is_part_of(&added->preset, &other->preset) ||
			      disagree(&other->preset.flags, &added->preset.flags) ||
			      disagree(&other->preset.tuning, &added->preset.tuning)))
			return false;
	}
	for (unsigned int i = 0; i < book->tweaks->len; i++) {
		const struct named_preset *other = tweak_of(book, recipe, i);

		if (other && is_part_of(&other->preset, &added->preset))
			recipe->tweaks &= ~(UINT64_C(1) << i);
	}
	recipe->tweaks |= UINT64_C(1) << tweak;
	return true;
}

struct recipe recipe_with_profile(const struct cookbook *book, struct recipe recipe,
				  unsigned int profile)
{
	struct recipe changed = { .start = recipe.start, .profile = profile };

	for (unsigned int i = 0; i < book->tweaks->len; i++)
		if (tweak_of(book, &recipe, i))
			recipe_add_tweak(book, &changed, i);
	return changed;
}

void recipe_list_presets(const struct cookbook *book, const struct recipe *recipe,
			 struct sbo_words *presets)
{
	sbo_words_add(presets, recipe->start->name);
	for (unsigned int i = 0; i < book->tweaks->len; i++)
		if (tweak_of(book, recipe, i))
			sbo_words_add(presets, tweak_of(book, recipe, i)->name);
}

char *recipe_name(const struct cookbook *book, const struct recipe *recipe)
{
	GString *name = g_string_new(recipe->start ? recipe->start->name : "base");

	if (recipe->profile != PROFILE_NONE)
		g_string_append(name, "-pgo");
	if (recipe->profile >= PROFILE_FIRST_GROUP)
		g_string_append_printf(name, "%u", recipe->profile - PROFILE_ALL);
	for (unsigned int i = 0; i < book->tweaks->len; i++)
		if (tweak_of(book, recipe, i))
			g_string_append_printf(name, "-%s", tweak_of(book, recipe, i)->name);
	return g_string_free(name, false);
}

char *profile_name(unsigned int profile)
{
	if (profile == PROFILE_NONE)
		return NULL;
	return profile == PROFILE_ALL ? sbo_strdup("all") :
					sbo_printf("group%u", profile - PROFILE_ALL);
}
