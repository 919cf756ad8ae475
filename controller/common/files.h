/* SPDX-License-Identifier: GPL-3.0-or-later */
/* File operations that the commands which build and run a project share. */
#ifndef SBOCTL_FILES_H
#define SBOCTL_FILES_H

#include <stdbool.h>
#include <sys/stat.h>
#include <glib.h>

/* A full disk or a kill leaves the old file whole. @length is -1 for a string. */
bool file_replace(const char *path, const char *contents, gssize length, GError **error);

/* Copies to a new file, with the same permissions. */
bool file_copy(const char *from, const char *to, GError **error);

/* Feeds a file to @checksum, in bounded memory. */
bool file_checksum(const char *path, GChecksum *checksum, GError **error);
bool fd_checksum(int fd, const char *name, GChecksum *checksum, GError **error);

/* As mkdir -p. */
bool folder_create(const char *path, GError **error);

/* As rm -rf. */
void folder_remove(const char *path);

/* Makes a symbolic link and the folders above it, unless @path exists. */
bool link_create(const char *target, const char *path, GError **error);

/* Marks a descriptor that is closed at the end of its scope, unless it is negative. */
#define auto_fd __attribute__((cleanup(close_fd)))
void close_fd(const int *fd);

void sort_paths(GPtrArray *paths);

/* Sets "cannot @action @path: reason" from errno, and returns false. */
bool file_error(GError **error, const char *action, const char *path);

#endif
