/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A build's executables and shared libraries, kept so that they can run after later builds. */
#ifndef SBOCTL_SAVED_BUILD_H
#define SBOCTL_SAVED_BUILD_H

#include "project.h"

struct saved_file {
	char *origin; /* where the build left it */
	char *path; /* the copy in the folder */
	char *staged; /* the copy that runs */
};

struct saved_build {
	char *folder;
	char *digest; /* of all names and contents: equal for identical builds */
	GPtrArray *files; /* struct saved_file */
	char *stage; /* a temporary folder */
	bool has_libraries;
};

/* Copies the binaries of @log into @folder, which is replaced. It is complete or not loadable. */
struct saved_build *saved_build_create(const struct build_log *log, const char *folder,
				       GError **error);

/* Fails if the folder is incomplete or a file in it has changed. Needs no open project. */
struct saved_build *saved_build_load(const char *folder, GError **error);

/* Leaves the folder. */
void saved_build_free(struct saved_build *build);

/*
 * Extends @env so that a command which names the files in the project's tree gets @build's
 * instead. The tree must hold some build of the project, but it does not matter which.
 */
char **saved_build_environ(const struct saved_build *build, char **env);

/* The file that a running program knows as @path, as in /proc/self/maps; or NULL. */
const struct saved_file *saved_build_find(const struct saved_build *build, const char *path);

#endif
