// SPDX-License-Identifier: GPL-3.0-or-later

#include <string.h>

#include "common/cli.h"
#include "common/files.h"
#include "common/snapshot.h"
#include "metrics-report.h"
#include "store.h"

#define MANIFEST "experiment"
#define KEY_FILE "key"

GPtrArray *sorted_entries(const char *folder, GError **error)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
	GPtrArray *names;
	const char *name;

	if (!dir)
		return NULL;
	names = g_ptr_array_new_with_free_func(g_free);
	while ((name = g_dir_read_name(dir)))
		g_ptr_array_add(names, g_strdup(name));
	sort_paths(names);
	return names;
}

static bool create_manifest(const char *out, const char *path, GError **error)
{
	g_autofree char *text =
		g_strdup_printf("[aestimo]\nformat=%d\nstarted=%" G_GINT64_FORMAT "\n",
				AESTIMO_FORMAT, g_get_real_time() / G_USEC_PER_SEC);
	g_autoptr(GPtrArray) entries =
		folder_create(out, error) ? sorted_entries(out, error) : NULL;

	if (!entries)
		return false;
	if (entries->len)
		return set_error(error, "%s holds other files; give --out a new or empty folder",
				 out);
	return file_replace(path, text, -1, error);
}

bool store_open(const char *out, gint64 *started, GError **error)
{
	g_autofree char *path = g_build_filename(out, MANIFEST, NULL);
	g_autofree char *marker = g_build_filename(out, SNAPSHOT_IGNORE_FILE, NULL);
	g_autoptr(GKeyFile) manifest = g_key_file_new();

	if (!g_file_test(path, G_FILE_TEST_EXISTS) && !create_manifest(out, path, error))
		return false;
	if (!g_key_file_load_from_file(manifest, path, G_KEY_FILE_NONE, NULL) ||
	    g_key_file_get_integer(manifest, "aestimo", "format", NULL) != AESTIMO_FORMAT)
		return set_error(
			error,
			"%s is not an experiment in format %d; give --out a new or empty folder",
			out, AESTIMO_FORMAT);
	*started = g_key_file_get_int64(manifest, "aestimo", "started", NULL);
	/* What a job saves here must not pass for the output of another job's run. */
	return file_replace(marker, "", -1, error);
}

bool step_is_done(const char *folder, const char *key)
{
	g_autofree char *path = g_build_filename(folder, KEY_FILE, NULL);
	g_autofree char *stored = NULL;

	return g_file_get_contents(path, &stored, NULL, NULL) && g_str_equal(stored, key);
}

bool step_begin(const char *folder, GError **error)
{
	g_autofree char *path = g_build_filename(folder, KEY_FILE, NULL);

	/* First, so that a folder that is half removed never counts as done. */
	folder_remove(path);
	folder_remove(folder);
	return folder_create(folder, error);
}

bool step_finish(const char *folder, const char *key, GError **error)
{
	g_autofree char *path = g_build_filename(folder, KEY_FILE, NULL);

	return file_replace(path, key, -1, error);
}

static void add_string(GChecksum *checksum, const char *text)
{
	g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

char *make_key(const char *first, ...)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	va_list parts;

	va_start(parts, first);
	for (const char *part = first; part; part = va_arg(parts, const char *))
		add_string(checksum, part);
	va_end(parts);
	return g_strdup(g_checksum_get_string(checksum));
}

static bool add_content(GChecksum *checksum, const char *path, bool top, GError **error)
{
	g_autoptr(GPtrArray) entries = NULL;

	add_string(checksum, path);
	if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return file_checksum(path, checksum, error);
	/* A link inside a folder may lead back to it. */
	if (!g_file_test(path, G_FILE_TEST_IS_DIR) ||
	    (!top && g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
		return true;
	entries = sorted_entries(path, error);
	for (unsigned int i = 0; entries && i < entries->len; i++) {
		g_autofree char *child = g_build_filename(path, entries->pdata[i], NULL);

		if (!add_content(checksum, child, false, error))
			return false;
	}
	return entries;
}

char *content_key(const char *word, GError **error)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

	return add_content(checksum, word, true, error) ?
		       g_strdup(g_checksum_get_string(checksum)) :
		       NULL;
}

bool key_add_content(char **key, const char *path, GError **error)
{
	g_autofree char *content = content_key(path, error);
	g_autofree char *before = *key;

	*key = make_key(before, content, NULL);
	return content;
}

char *store_name(const char *name, const char *identity)
{
	g_autofree char *key = make_key(identity, NULL);
	char *result = g_strdup_printf("%.40s-%.10s", name, key);

	g_strcanon(result, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-.", '_');
	if (!g_ascii_isalnum(*result))
		*result = '_';
	return result;
}
