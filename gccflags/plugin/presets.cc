// SPDX-License-Identifier: GPL-3.0-or-later
/* Finds each preset's file, and reads it once. */

#include "plugin.h"

static vec<named_preset *> known;

static char *find_file(const char *name)
{
	sbo_for_each(folder, &settings.preset_folders) {
		char *path = sbo_printf("%s/%s" SBO_PRESET_SUFFIX, *folder, name);

		if (sbo_name_is_valid(name) && !access(path, F_OK))
			return path;
		free(path);
	}
	return NULL;
}

static void refuse(const char *name, unsigned int plan_line, const char *problem)
{
	if (plan_line)
		error("%s:%u: preset %qs %s", settings.plan_path, plan_line, name, problem);
	else
		error("preset %qs in %<-fmultiver_versions=%> %s", name, problem);
	inform(UNKNOWN_LOCATION, "use one from %s, or add a folder with %<-fmultiver_presets=%>",
	       lrealpath(settings.preset_folders.items[settings.preset_folders.len - 1]));
}

const named_preset *find_preset(const char *name, unsigned int plan_line)
{
	for (const named_preset *candidate : known)
		if (!strcmp(candidate->name, name))
			return candidate;

	named_preset *found = XCNEW(named_preset);

	found->name = xstrdup(name);
	found->path = find_file(name);
	if (!found->path) {
		refuse(name, plan_line, "is unknown");
	} else if (const char *problem = sbo_preset_read(&found->preset, found->path)) {
		error("%s", problem);
	} else if (found->preset.machine &&
		   sbo_machine_find(found->preset.machine) != this_machine()) {
		refuse(name, plan_line, "is for another kind of machine");
	} else {
		known.safe_push(found);
		return found;
	}
	free(found);
	return NULL;
}
