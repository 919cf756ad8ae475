// SPDX-License-Identifier: GPL-3.0-or-later
#include <sys/statvfs.h>
#include <unistd.h>

#include "cli.h"
#include "files.h"
#include "redirect.h"
#include "redirect/table.h"
#include "tree.h"

#define LIBRARY "redirect.so"
#define TABLE "table"

static bool link_library(const char *folder, GError **error)
{
	g_autofree char *library = tree_path("lib/sbo/" LIBRARY);
	g_autofree char *link = g_build_filename(folder, LIBRARY, NULL);

	if (access(library, R_OK))
		return set_error(error, "%s is missing; install SBO again", library);
	return link_create(library, link, error);
}

char *redirect_create(GError **error)
{
	g_autofree char *wanted = realpath(g_get_tmp_dir(), NULL);
	/* LD_PRELOAD cannot quote a path. */
	const char *parent = wanted && !strpbrk(wanted, " :$") ? wanted : "/tmp";
	g_autofree char *folder = g_build_filename(parent, "sbo-XXXXXX", NULL);
	struct statvfs file_system;

	if (!statvfs(parent, &file_system) && file_system.f_flag & ST_NOEXEC) {
		set_error(error, "programs cannot run from %s; set TMPDIR to where they can",
			  parent);
		return NULL;
	}
	if (!g_mkdtemp(folder)) {
		file_error(error, "create a folder in", parent);
		return NULL;
	}
	if (!link_library(folder, error))
		g_clear_pointer(&folder, redirect_destroy);
	return g_steal_pointer(&folder);
}

void redirect_destroy(char *folder)
{
	if (folder)
		folder_remove(folder);
	g_free(folder);
}

bool redirect_add(const char *folder, const char *from, const char *to, GError **error)
{
	g_autofree char *entry = g_build_filename(folder, TABLE, from, NULL);

	return link_create(to, entry, error);
}

char **environ_prepend(char **env, const char *name, const char *value)
{
	const char *old = g_environ_getenv(env, name);
	g_autofree char *list = g_strjoin(":", value, old && *old ? old : NULL, NULL);

	return g_environ_setenv(env, name, list, TRUE);
}

char **redirect_environ(const char *folder, char **env, bool libraries)
{
	g_autofree char *library = g_build_filename(folder, LIBRARY, NULL);
	g_autofree char *table = g_build_filename(folder, TABLE, NULL);

	env = g_environ_setenv(env, REDIRECT_VARIABLE, table, TRUE);
	env = environ_prepend(env, "LD_PRELOAD", library);
	/* AddressSanitizer otherwise refuses to start behind a preloaded library. */
	env = environ_prepend(env, "ASAN_OPTIONS", "verify_asan_link_order=0");
	return libraries ? environ_prepend(env, "LD_AUDIT", library) : env;
}
