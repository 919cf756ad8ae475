/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The --out folder. Each step of the experiment has a folder in it, and ends by writing there a
 * key: a digest of all that its result depends on. A step with the right key is not done again.
 */
#ifndef SBOCTL_AESTIMO_STORE_H
#define SBOCTL_AESTIMO_STORE_H

#include <stdbool.h>

#include <glib.h>

/* Creates the folder, or checks that it is ours. @started is when it was first used. */
bool store_open(const char *out, gint64 *started, GError **error);

bool step_is_done(const char *folder, const char *key);
/* Leaves @folder empty. */
bool step_begin(const char *folder, GError **error);
bool step_finish(const char *folder, const char *key, GError **error);

/* The digest of some strings. */
char *make_key(const char *first, ...) G_GNUC_NULL_TERMINATED;
/* The digest of a word and of what it names, if that is a file or a folder. */
char *content_key(const char *word, GError **error);
bool key_add_content(char **key, const char *path, GError **error);
/* A file name that shows @name, and is unique to @identity. */
char *store_name(const char *name, const char *identity);

/* The names in @folder, sorted. */
GPtrArray *sorted_entries(const char *folder, GError **error);

#endif /* SBOCTL_AESTIMO_STORE_H */
