// SPDX-License-Identifier: GPL-3.0-or-later
/* The -fmultiver flags, which the specs file passes as the plugin's arguments. */

#include "plugin.h"

#define ARGUMENT_PREFIX "sbo-"
#define DEFAULT_VERSIONS "aggressive"

struct settings settings;

static void add_list(sbo_words *words, const char *list)
{
	char *copy = xstrdup(list), *rest = copy;

	while (const char *word = strsep(&rest, ", "))
		if (*word && !sbo_words_contain(words, word))
			sbo_words_add(words, word);
	free(copy);
}

static bool choose(const char *flag, const char *value, const char *first, const char *second)
{
	if (strcmp(value, first) != 0 && strcmp(value, second) != 0)
		error("%<-fmultiver_%s=%> takes %qs or %qs, not %qs", flag, first, second, value);
	return !strcmp(value, second);
}

static void read_flag(const char *text, const char **versions)
{
	size_t length = strcspn(text, "=");
	const char *value = text + length + !!text[length];
	char *flag = xstrndup(text, length);

	if (!*value)
		error("%<-fmultiver_%s%> needs %<=%> and a value; see sbo-cc(1)", flag);
	else if (!strcmp(flag, "funcs"))
		add_list(&settings.funcs, value);
	else if (!strcmp(flag, "versions"))
		*versions = value;
	else if (!strcmp(flag, "scheme"))
		settings.alternate = choose(flag, value, "n-version", "alternate");
	else if (!strcmp(flag, "fp"))
		settings.relaxed_fp = choose(flag, value, "exact", "relaxed");
	else if (!strcmp(flag, "train"))
		settings.training =
			choose(flag, value, "count", "sample") ? TRAIN_SAMPLE : TRAIN_COUNT;
	else if (!strcmp(flag, "plan"))
		settings.plan_path = value;
	else if (!strcmp(flag, "presets"))
		sbo_words_add(&settings.preset_folders, value);
	else
		error("unknown flag %<-fmultiver_%s%>; use %s", flag,
		      "funcs, versions, scheme, plan, fp or presets");
	settings.given = true;
	free(flag);
}

/*
 * GCC's own parser of plugin arguments mangles a value that holds '='. Dropping the
 * options afterwards keeps the plugin's path out of the debug information.
 */
static void read_flags(const char *plugin_path, const char **versions)
{
	for (unsigned int i = 0; i < save_decoded_options_count; i++) {
		cl_decoded_option *option = &save_decoded_options[i];

		if (option->opt_index == OPT_fplugin_arg_ &&
		    startswith(option->arg, ARGUMENT_PREFIX)) {
			const char *text = option->arg + strlen(ARGUMENT_PREFIX);

			/* sbo-cc passes this one for the specs file to see. */
			if (strcmp(text, "loaded") != 0)
				read_flag(text, versions);
		} else if (option->opt_index != OPT_fplugin_ ||
			   strcmp(option->arg, plugin_path) != 0) {
			continue;
		}
		option->opt_index = OPT_SPECIAL_ignore;
	}
}

char *path_beside_plan(const char *name)
{
	int folder = (int)(lbasename(settings.plan_path) - settings.plan_path);

	return sbo_printf("%.*s%s", IS_ABSOLUTE_PATH(name) ? 0 : folder, settings.plan_path, name);
}

static void read_plan()
{
	sbo_plan *plan = &settings.plan;
	char *problem = sbo_plan_read(plan, settings.plan_path);

	if (problem) {
		error("%s", problem);
		free(problem);
	} else if (plan->machine && sbo_machine_find(plan->machine) != this_machine()) {
		inform(UNKNOWN_LOCATION, "%s is for %s, so it is ignored; %s", settings.plan_path,
		       plan->machine, "run sboctl optimize on this kind of machine");
		sbo_plan_free(plan);
	}
	settings.relaxed_fp |= plan->relaxed_fp;
	if (plan->presets)
		*sbo_push(&settings.preset_folders) = path_beside_plan(plan->presets);
}

static void list_versions(const char *list)
{
	sbo_words names = {};

	add_list(&names, list);
	sbo_for_each(name, &names) {
		if (!strcmp(*name, "base"))
			continue;
		sbo_plan_version *version = sbo_push(&settings.listed.versions);

		version->name = sbo_strdup(*name);
		sbo_words_add(&version->presets, *name);
	}
	sbo_words_free(&names);
	if (settings.listed.versions.len >= SBO_MAX_VERSIONS)
		error("%<-fmultiver_versions=%> lists too many; the limit is %d, with base",
		      SBO_MAX_VERSIONS);
}

/* A mistake shows in the first file of a build, and not only in those that it would affect. */
static bool presets_exist(const sbo_plan_function *function)
{
	sbo_for_each(version, &function->versions)
		sbo_for_each(name, &version->presets)
			if (!find_preset(*name, version->line))
				return false;
	return true;
}

bool read_settings(const char *plugin_path)
{
	const char *versions = NULL;

	read_flags(plugin_path, &versions);
	if (settings.plan_path && !seen_error())
		read_plan();
	/* The plugin lies in MACHINE/VERSION/, beside the presets. */
	*sbo_push(&settings.preset_folders) = sbo_printf(
		"%.*s../../presets", (int)(lbasename(plugin_path) - plugin_path), plugin_path);
	list_versions(versions ? versions : DEFAULT_VERSIONS);
	if (seen_error() || (versions && !presets_exist(&settings.listed)))
		return false;
	sbo_for_each(function, &settings.plan.functions)
		if (!presets_exist(function))
			return false;
	return true;
}

const char *unit_path()
{
	static const char *path;

	if (!path)
		path = lrealpath(main_input_filename);
	return path;
}

bool is_this_unit(const char *file)
{
	if (!file)
		return true;

	const char *path = unit_path();
	size_t length = strlen(path), wanted = strlen(file);

	return wanted <= length && !strcmp(path + length - wanted, file) &&
	       (wanted == length || path[length - wanted - 1] == '/');
}
