/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds out which files under the current directory a command wrote. */
#ifndef SBOCTL_SNAPSHOT_H
#define SBOCTL_SNAPSHOT_H

#include <glib.h>

/* A folder that holds a file of this name is not looked into. */
#define SNAPSHOT_IGNORE_FILE ".sboignore"

/* Notes when each file last changed. */
GHashTable *snapshot_take(void);

/* The relative paths of the files that are new or have changed since, sorted. */
GPtrArray *snapshot_changes(GHashTable *snapshot);

/* When @path last changed, in nanoseconds; 0 if it is not a regular file. */
gint64 file_change_time(const char *path);

/* File times come from a coarse clock. After this, any write gives a file a new time. */
void await_file_clock(void);

#endif
