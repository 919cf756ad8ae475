// SPDX-License-Identifier: GPL-3.0-or-later
#include <math.h>
#include <unistd.h>

#include "common/files.h"
#include "format/plan.h"
#include "session.h"

/* A final plan says why a function has no versions only if it takes this much of the run. */
#define NOTEWORTHY_SHARE 0.005
#define INTERIM_PROFILE_NAME PROFILE_NAME ".new"

/* Returns the length of the leading folders that two absolute paths share, with the slash. */
static size_t common_folders(const char *a, const char *b)
{
	size_t length = 0;

	for (size_t i = 0; a[i] && a[i] == b[i]; i++)
		if (a[i] == '/')
			length = i + 1;
	return length;
}

static char *real_folder(const char *folder)
{
	g_autofree char *real = realpath(folder, NULL);

	return g_build_filename(real ?: folder, "/", NULL);
}

const char *plan_file_name(const char *file)
{
	g_autofree char *project = real_folder(".");

	return file ? file + common_folders(file, project) : NULL;
}

static char *relative_path(const char *target, const char *folder)
{
	g_autofree char *from = real_folder(folder);
	g_autofree char *to = real_folder(target);
	size_t shared = common_folders(from, to);
	g_autoptr(GString) path = g_string_new(NULL);

	for (const char *rest = from + shared; *rest; rest++)
		if (*rest == '/')
			g_string_append(path, "../");
	g_string_append(path, to + shared);
	return sbo_printf("%.*s", (int)MAX(path->len, 2) - 1, path->len ? path->str : ".");
}

static void describe_versions(struct sbo_plan_function *function, const struct unit *unit,
			      const struct cookbook *book)
{
	const struct function *callee;
	const struct entry *entry;

	function->fixed = unit->fixed;
	for_each_item(callee, unit->callees)
		sbo_words_add(&function->callees, callee->symbol);
	for_each_item(entry, unit->lineup) {
		struct sbo_plan_version *version = sbo_push(&function->versions);

		version->name = sbo_strdup(entry->name);
		version->profile = profile_name(entry->candidate->recipe.profile);
		version->gain = round(entry->gain * 100) / 100;
		recipe_list_presets(book, &entry->candidate->recipe, &version->presets);
	}
	for (unsigned int isa = 0; isa < SBO_NR_ISA_LEVELS; isa++) {
		entry = unit_entry(unit, unit->start[isa]);
		if (entry && (!isa || unit->start[isa] != unit->start[isa - 1]))
			function->start[isa] = sbo_strdup(entry->name);
	}
}

static void describe_units(struct sbo_plan *plan, const struct session *session,
			   enum build_kind kind)
{
	const struct unit *unit;

	for_each_item(unit, session->units) {
		struct sbo_plan_function *function;

		/* In a search build every unit keeps its position, by which samples name it. */
		if (kind == BUILD_FINAL && !unit->lineup->len && unit->share < NOTEWORTHY_SHARE)
			continue;
		function = sbo_push(&plan->functions);
		function->symbol = sbo_strdup(unit->root->symbol);
		function->file = sbo_strdup(plan_file_name(unit->root->file));
		function->share = MIN(round(unit->share * 1000) / 10, 100);
		if (unit->lineup->len)
			describe_versions(function, unit, session->book);
		else
			function->alone = sbo_strdup(reason_for_no_versions(unit, &session->terms));
	}
}

static char *place_key(const char *symbol, const char *file)
{
	return g_strconcat(symbol, " ", file, NULL);
}

/* Returns the set of place_key() of the functions that @profile guides. */
static GHashTable *guided_by(const struct session *session, unsigned int profile)
{
	GHashTable *places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const struct function *callee;
	const struct entry *entry;
	const struct unit *unit;

	if (profile == PROFILE_ALL)
		for_each_item(callee, session->groundwork.guided)
			g_hash_table_add(places, place_key(callee->symbol, callee->file));
	for_each_item(unit, session->units) {
		for_each_item(entry, unit->lineup) {
			if (entry->candidate->recipe.profile != profile)
				continue;
			g_hash_table_add(places, place_key(unit->root->symbol, unit->root->file));
			for_each_item(callee, unit->callees)
				g_hash_table_add(places, place_key(callee->symbol, callee->file));
		}
	}
	return places;
}

/* Returns the profile file's text, or NULL if no version has a profile. */
static char *profile_text(const struct session *session)
{
	bool needed = false;
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	sbo_profile_write_header(out);
	for (unsigned int profile = PROFILE_ALL; profile < NR_PROFILES; profile++) {
		g_autoptr(GHashTable) places = guided_by(session, profile);
		g_autofree char *name = profile_name(profile);

		if (!g_hash_table_size(places))
			continue;
		needed = true;
		sbo_profile_write_group(name, out);
		sbo_for_each(function, &session->training.merged[profile].functions) {
			g_autofree char *key = place_key(function->symbol, function->file);

			if (g_hash_table_contains(places, key))
				sbo_profile_write_function(function, plan_file_name(function->file),
							   out);
		}
	}
	fclose(out);
	if (!needed)
		g_clear_pointer(&text, free);
	return text;
}

/* Writes @profile under @name, unless it is NULL, and then a plan that refers to it. */
static bool write_pair(struct sbo_plan plan, const char *folder, const char *profile, char *name,
		       GError **error)
{
	g_autofree char *plan_path = g_build_filename(folder, PLAN_NAME, NULL);
	g_autofree char *profile_path = g_build_filename(folder, name, NULL);
	g_autofree char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	plan.profiles = profile ? name : NULL;
	sbo_plan_write(&plan, out);
	fclose(out);
	if (profile && !file_replace(profile_path, profile, -1, error))
		return false;
	if (!file_replace(plan_path, text, -1, error))
		return false;
	if (!profile)
		unlink(profile_path);
	return true;
}

bool write_plan_files(const struct session *session, const char *folder, enum build_kind kind,
		      GError **error)
{
	g_autofree char *interim = g_build_filename(folder, INTERIM_PROFILE_NAME, NULL);
	g_autofree char *profile = profile_text(session);
	struct sbo_plan plan = {};
	bool written;

	if (kind != BUILD_PLAIN) {
		plan.machine = sbo_strdup(THIS_MACHINE);
		plan.relaxed_fp = session->options->relaxed_fp;
		if (session->options->presets)
			plan.presets = relative_path(session->options->presets, folder);
		if (groundwork_exists(&session->groundwork))
			plan.guide = profile_name(PROFILE_ALL);
		describe_units(&plan, session, kind);
	}
	/*
	 * Two files cannot be replaced at once. Going by way of a third name means that the
	 * plan refers to its own profile at every moment, even if this process is killed.
	 */
	written = write_pair(plan, folder, profile, INTERIM_PROFILE_NAME, error) &&
		  write_pair(plan, folder, profile, PROFILE_NAME, error);
	if (written)
		unlink(interim);
	sbo_plan_free(&plan);
	return written;
}
