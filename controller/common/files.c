// SPDX-License-Identifier: GPL-3.0-or-later
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include <gio/gio.h>

#include "files.h"

#define BLOCK_SIZE (64 * 1024)
#define OPEN_FOLDERS 16

bool file_error(GError **error, const char *action, const char *path)
{
	int number = errno;

	g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(number), "cannot %s %s: %s",
		    action, path, g_strerror(number));
	return false;
}

bool file_replace(const char *path, const char *contents, gssize length, GError **error)
{
	return g_file_set_contents_full(path, contents, length, G_FILE_SET_CONTENTS_CONSISTENT,
					0666, error);
}

bool file_copy(const char *from, const char *to, GError **error)
{
	g_autoptr(GFile) source = g_vfs_get_file_for_path(g_vfs_get_local(), from);
	g_autoptr(GFile) target = g_vfs_get_file_for_path(g_vfs_get_local(), to);

	if (g_file_copy(source, target, G_FILE_COPY_NONE, NULL, NULL, NULL, error))
		return true;
	g_prefix_error(error, "cannot copy %s to %s: ", from, to);
	return false;
}

bool fd_checksum(int fd, const char *name, GChecksum *checksum, GError **error)
{
	guchar block[BLOCK_SIZE];
	off_t offset = 0;
	ssize_t length;

	while ((length = pread(fd, block, sizeof(block), offset)) > 0) {
		g_checksum_update(checksum, block, length);
		offset += length;
	}
	return !length || file_error(error, "read", name);
}

bool file_checksum(const char *path, GChecksum *checksum, GError **error)
{
	auto_fd int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return file_error(error, "read", path);
	return fd_checksum(fd, path, checksum, error);
}

bool folder_create(const char *path, GError **error)
{
	return !g_mkdir_with_parents(path, 0777) || file_error(error, "create", path);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
			int type G_GNUC_UNUSED, struct FTW *where G_GNUC_UNUSED)
{
	remove(path);
	return 0;
}

void folder_remove(const char *path)
{
	nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool link_create(const char *target, const char *path, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);

	if (!folder_create(folder, error))
		return false;
	return !symlink(target, path) || errno == EEXIST || file_error(error, "create", path);
}

void close_fd(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void sort_paths(GPtrArray *paths)
{
	g_ptr_array_sort(paths, compare_paths);
}
