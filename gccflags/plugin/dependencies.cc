// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Tells build tools of the files, besides the source, that shape an object. Make and Ninja find
 * them in the output of -MD. ccache hashes the output of -E, and each file that a line marker
 * in it names.
 */

#include "plugin.h"

#include "cpplib.h"
#include "md5.h"

/* Weak, since lto1 loads the plugin too. GCC installs no header for the last. */
extern cpp_reader *parse_in __attribute__((weak));
/* NOLINTNEXTLINE(readability-redundant-declaration): it adds the attribute */
void cpp_change_file(cpp_reader *reader, lc_reason reason, const char *name) __attribute__((weak));
void deps_add_dep(mkdeps *rule, const char *path) __attribute__((weak));

static sbo_words inputs;

static void add_input(const char *path)
{
	char *real = lrealpath(path);

	if (!access(real, R_OK) && !sbo_words_contain(&inputs, real))
		sbo_words_add(&inputs, real);
	free(real);
}

static void add_preset_input(const char *name)
{
	if (const named_preset *named = find_preset(name, 0))
		add_input(named->path);
}

static void add_presets_of(const sbo_plan_function *function, hash_set<nofree_string_hash> *seen)
{
	sbo_for_each(version, &function->versions)
		sbo_for_each(name, &version->presets)
			if (!seen->add(*name))
				add_preset_input(*name);
}

static void list_inputs(const char *plugin_path)
{
	hash_set<nofree_string_hash> seen;

	add_input(plugin_path);
	if (settings.plan_path)
		add_input(settings.plan_path);
	if (settings.plan.profiles) {
		char *path = path_beside_plan(settings.plan.profiles);

		add_input(path);
		add_preset_input(PROFILE_PRESET);
		free(path);
	}
	add_presets_of(&settings.listed, &seen);
	sbo_for_each(function, &settings.plan.functions)
		add_presets_of(function, &seen);
}

/* A name in angle brackets is not taken for a file. The line table keeps the string. */
static char *name_for_contents(const char *path)
{
	uint64_t digest[2] = {};

	if (FILE *file = fopen(path, "re")) {
		md5_stream(file, digest);
		fclose(file);
	}
	return sbo_printf("<sbo %016" PRIx64 "%016" PRIx64 ">", digest[0], digest[1]);
}

/* Acts at "<built-in>", which follows the main file's own marker and its place in the rule. */
void declare_dependencies(void *entered, void *plugin_path)
{
	const char *current = static_cast<const char *>(entered);

	if (inputs.len || !&parse_in || *current != '<' || !strcmp(current, "<stdin>") ||
	    cpp_get_options(parse_in)->lang == CLK_ASM)
		return;

	mkdeps *rule = getenv(SBO_PLAN_TEMPORARY_VARIABLE) ? NULL : cpp_get_deps(parse_in);

	if (!rule && !flag_preprocess_only)
		return;
	list_inputs(static_cast<const char *>(plugin_path));
	sbo_for_each(path, &inputs) {
		if (rule)
			deps_add_dep(rule, *path);
		if (flag_preprocess_only) {
			cpp_change_file(parse_in, LC_RENAME, *path);
			cpp_change_file(parse_in, LC_RENAME, name_for_contents(*path));
		}
	}
	if (flag_preprocess_only)
		cpp_change_file(parse_in, LC_RENAME, current);
}
