/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sets redirect.so up, so that a command runs or loads other files than those it names. */
#ifndef SBOCTL_REDIRECT_H
#define SBOCTL_REDIRECT_H

#include <stdbool.h>
#include <glib.h>

/* Returns a new temporary folder, with an empty table. The caller may keep more in it. */
char *redirect_create(GError **error);

/* Removes the folder and frees its name. */
void redirect_destroy(char *folder);

/* @from is a real path: absolute, and through no symbolic link. */
bool redirect_add(const char *folder, const char *from, const char *to, GError **error);

/* Extends @env. Redirecting @libraries too makes each process start a little slower. */
char **redirect_environ(const char *folder, char **env, bool libraries);

/* Puts @value first in the colon-separated list that @name holds. */
char **environ_prepend(char **env, const char *name, const char *value);

#endif
