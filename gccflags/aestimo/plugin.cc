// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * The arguments are folders, with '%XX' for awkward bytes:
 *
 *   log=                   where to write this compilation's decisions
 *   root=                  the project, to which file names are relative
 *   replay-inlining=       the log= of an earlier compilation, whose decisions to repeat
 *   replay-if-conversion=  likewise
 */

#include "aestimo.h"
#include "plugin-version.h"

SBO_EXPORT int plugin_is_GPL_compatible;

static const char *log_folder, *root_folder = ".", *replay_folders[NR_TRANSFORMATIONS];

pass_data describe_pass(opt_pass_type type, const char *name)
{
	return { type, name, OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0 };
}

void insert_pass(const char *plugin, opt_pass *pass, pass_positioning_ops side, const char *other)
{
	register_pass_info position = { pass, other, 1, side };

	register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, NULL, &position);
}

static char *unescape(const char *text)
{
	char *plain = xstrdup(text), *end = plain;

	while (*text) {
		bool escaped = *text == '%' && sscanf(text + 1, "%2hhx", end) == 1 && text[2];

		if (!escaped)
			*end = *text;
		text += escaped ? 3 : 1;
		end++;
	}
	*end = '\0';
	return plain;
}

static const char **find_setting(const char *key)
{
	static const char prefix[] = "replay-";

	for (int i = INLINING; startswith(key, prefix) && i <= IF_CONVERSION; i++)
		if (!strcmp(key + strlen(prefix), transformation_names[i]))
			return &replay_folders[i];
	if (!strcmp(key, "root"))
		return &root_folder;
	return strcmp(key, "log") ? NULL : &log_folder;
}

static bool parse_arguments(const plugin_name_args *plugin)
{
	for (int i = 0; i < plugin->argc; i++) {
		const char **setting = find_setting(plugin->argv[i].key);

		if (!setting || !plugin->argv[i].value) {
			error("unknown or empty argument %<-fplugin-arg-%s-%s%>", plugin->base_name,
			      plugin->argv[i].key);
			return false;
		}
		*setting = unescape(plugin->argv[i].value);
	}
	if (!log_folder)
		error("name a folder with %<-fplugin-arg-%s-log=%>", plugin->base_name);
	return log_folder;
}

static void start_unit(void *, void *)
{
	names_init(root_folder);
	for (int i = 0; i < NR_TRANSFORMATIONS; i++)
		if (replay_folders[i])
			journal_load((enum transformation)i, replay_folders[i]);
	journal_open(log_folder);
}

static void finish(void *, void *)
{
	journal_close();
}

SBO_EXPORT int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
	const char *name = plugin->base_name;

	if (!sbo_check_gcc(plugin, version, &gcc_version) || !parse_arguments(plugin))
		return 1;
	register_callback(name, PLUGIN_START_UNIT, start_unit, NULL);
	register_callback(name, PLUGIN_FINISH_UNIT, finish, NULL);
	register_survey(name);
	if (replay_folders[INLINING])
		register_inline_replay(name);
	register_inline_log(name);
	register_if_conversion(name);
	return 0;
}
