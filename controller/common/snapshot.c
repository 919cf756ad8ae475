// SPDX-License-Identifier: GPL-3.0-or-later
#include <fts.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <time.h>

#include "files.h"
#include "snapshot.h"

static gint64 nanoseconds(const struct timespec *time)
{
	return time->tv_sec * G_GINT64_CONSTANT(1000000000) + time->tv_nsec;
}

gint64 file_change_time(const char *path)
{
	struct stat status;

	return stat(path, &status) || !S_ISREG(status.st_mode) ? 0 : nanoseconds(&status.st_ctim);
}

void await_file_clock(void)
{
	struct timespec start, now;

	clock_gettime(CLOCK_REALTIME, &start);
	do {
		g_usleep(1000);
		clock_gettime(CLOCK_REALTIME_COARSE, &now);
	} while (nanoseconds(&now) <= nanoseconds(&start) && now.tv_sec + 1 >= start.tv_sec);
}

static bool is_ignored(const FTSENT *folder)
{
	/* Version control, and where build systems keep their probes. */
	static const char *const names[] = { ".git", ".hg", "CMakeFiles", "meson-private", NULL };
	g_autofree char *marker = g_build_filename(folder->fts_path, SNAPSHOT_IGNORE_FILE, NULL);

	return g_strv_contains(names, folder->fts_name) || g_file_test(marker, G_FILE_TEST_EXISTS);
}

static GHashTable *read_change_times(void)
{
	GHashTable *times = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	char *roots[] = { ".", NULL };
	FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	FTSENT *entry;

	while ((entry = fts_read(walk))) {
		if (entry->fts_info == FTS_D && entry->fts_level && is_ignored(entry)) {
			fts_set(walk, entry, FTS_SKIP);
		} else if (entry->fts_info == FTS_F) {
			gint64 time = nanoseconds(&entry->fts_statp->st_ctim);

			g_hash_table_insert(times, g_strdup(entry->fts_path + strlen("./")),
					    g_memdup2(&time, sizeof(time)));
		}
	}
	fts_close(walk);
	return times;
}

GHashTable *snapshot_take(void)
{
	await_file_clock();
	return read_change_times();
}

GPtrArray *snapshot_changes(GHashTable *snapshot)
{
	g_autoptr(GHashTable) now = read_change_times();
	GPtrArray *changes = g_ptr_array_new_with_free_func(g_free);
	GHashTableIter iterator;
	gpointer path, time;

	g_hash_table_iter_init(&iterator, now);
	while (g_hash_table_iter_next(&iterator, &path, &time)) {
		const gint64 *before = g_hash_table_lookup(snapshot, path);

		if (!before || !g_int64_equal(before, time))
			g_ptr_array_add(changes, g_strdup(path));
	}
	sort_paths(changes);
	return changes;
}
