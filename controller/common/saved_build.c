// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * In the folder, files are numbered, so that a project's wildcards and `make clean` pass them by.
 * They run from a stage: a temporary mirror of the file system, in which the build's files are
 * real and all that lies beside or above them is a link to the original. A program that looks
 * for data relative to /proc/self/exe or $ORIGIN thus finds it.
 */
#include <unistd.h>

#include "build_log.h"
#include "cli.h"
#include "files.h"
#include "redirect.h"
#include "saved_build.h"
#include "snapshot.h"

#define MANIFEST "manifest"
#define MANIFEST_GROUP "build"
#define MANIFEST_VERSION 1
#define MIRROR "root"

static void saved_file_free(void *data)
{
	struct saved_file *file = data;

	g_free(file->origin);
	g_free(file->path);
	g_free(file->staged);
	g_free(file);
}

static struct saved_build *saved_build_new(const char *folder)
{
	struct saved_build *build = g_new0(struct saved_build, 1);

	build->folder = g_canonicalize_filename(folder, NULL);
	build->files = g_ptr_array_new_with_free_func(saved_file_free);
	return build;
}

void saved_build_free(struct saved_build *build)
{
	if (!build)
		return;
	redirect_destroy(build->stage);
	g_ptr_array_unref(build->files);
	g_free(build->digest);
	g_free(build->folder);
	g_free(build);
}

static struct saved_file *add_file(struct saved_build *build, const char *origin)
{
	struct saved_file *file = g_new0(struct saved_file, 1);

	file->origin = g_strdup(origin);
	file->path = g_strdup_printf("%s/%u", build->folder, build->files->len);
	g_ptr_array_add(build->files, file);
	return file;
}

static bool compute_digest(struct saved_build *build, GError **error)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

	for (unsigned int i = 0; i < build->files->len; i++) {
		const struct saved_file *file = build->files->pdata[i];

		g_checksum_update(checksum, (guchar *)file->origin,
				  (gssize)strlen(file->origin) + 1);
		if (!file_checksum(file->path, checksum, error))
			return false;
	}
	build->digest = g_strdup(g_checksum_get_string(checksum));
	return true;
}

/* Links whatever the mirror lacks of the folders above @origin. @done holds those it has. */
static void mirror_surroundings(const char *stage, const char *origin, GHashTable *done)
{
	char *folder = g_path_get_dirname(origin);

	while (!g_hash_table_contains(done, folder)) {
		g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
		const char *name;

		while (entries && (name = g_dir_read_name(entries))) {
			g_autofree char *target = g_build_filename(folder, name, NULL);
			g_autofree char *link = g_build_filename(stage, MIRROR, target, NULL);

			link_create(target, link, NULL);
		}
		g_hash_table_add(done, folder);
		folder = g_path_get_dirname(folder);
	}
	g_free(folder);
}

static bool stage_file(struct saved_build *build, struct saved_file *file, GError **error)
{
	g_autofree char *folder = NULL;

	file->staged = g_build_filename(build->stage, MIRROR, file->origin, NULL);
	folder = g_path_get_dirname(file->staged);
	build->has_libraries |= binary_kind(file->path) == BINARY_LIBRARY;
	return folder_create(folder, error) && file_copy(file->path, file->staged, error) &&
	       redirect_add(build->stage, file->origin, file->staged, error);
}

static bool stage_build(struct saved_build *build, GError **error)
{
	g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	build->stage = redirect_create(error);
	if (!build->stage)
		return false;
	for (unsigned int i = 0; i < build->files->len; i++) {
		if (!stage_file(build, build->files->pdata[i], error))
			return false;
	}
	for (unsigned int i = 0; i < build->files->len; i++) {
		const struct saved_file *file = build->files->pdata[i];

		mirror_surroundings(build->stage, file->origin, done);
	}
	return true;
}

static bool write_manifest(const struct saved_build *build, GError **error)
{
	g_autofree char *path = g_build_filename(build->folder, MANIFEST, NULL);
	g_autoptr(GKeyFile) manifest = g_key_file_new();
	g_autoptr(GPtrArray) uris = g_ptr_array_new_with_free_func(g_free);

	/* As URIs, because a key file holds only UTF-8 and a path may be any bytes. */
	for (unsigned int i = 0; i < build->files->len; i++) {
		const struct saved_file *file = build->files->pdata[i];

		g_ptr_array_add(uris, g_filename_to_uri(file->origin, NULL, NULL));
	}
	g_key_file_set_integer(manifest, MANIFEST_GROUP, "version", MANIFEST_VERSION);
	g_key_file_set_string(manifest, MANIFEST_GROUP, "digest", build->digest);
	g_key_file_set_string_list(manifest, MANIFEST_GROUP, "files", (const char **)uris->pdata,
				   uris->len);
	return g_key_file_save_to_file(manifest, path, error);
}

static bool fill_folder(struct saved_build *build, const struct build_log *log, GError **error)
{
	g_autofree char *marker = g_build_filename(build->folder, SNAPSHOT_IGNORE_FILE, NULL);

	folder_remove(build->folder);
	if (!folder_create(build->folder, error) || !file_replace(marker, "", -1, error))
		return false;
	for (unsigned int i = 0; i < log->binaries->len; i++) {
		const struct saved_file *file = add_file(build, log->binaries->pdata[i]);

		if (!file_copy(file->origin, file->path, error))
			return false;
	}
	return compute_digest(build, error) && write_manifest(build, error);
}

struct saved_build *saved_build_create(const struct build_log *log, const char *folder,
				       GError **error)
{
	struct saved_build *build = saved_build_new(folder);

	if (!fill_folder(build, log, error) || !stage_build(build, error))
		g_clear_pointer(&build, saved_build_free);
	return build;
}

static bool read_folder(struct saved_build *build, GError **error)
{
	g_autofree char *path = g_build_filename(build->folder, MANIFEST, NULL);
	g_autoptr(GKeyFile) manifest = g_key_file_new();
	g_autofree char *digest = NULL;
	g_auto(GStrv) uris = NULL;

	if (!g_key_file_load_from_file(manifest, path, G_KEY_FILE_NONE, error))
		return false;
	if (g_key_file_get_integer(manifest, MANIFEST_GROUP, "version", NULL) != MANIFEST_VERSION)
		return set_error(error, "another version of sboctl wrote it");
	digest = g_key_file_get_string(manifest, MANIFEST_GROUP, "digest", NULL);
	uris = g_key_file_get_string_list(manifest, MANIFEST_GROUP, "files", NULL, NULL);
	for (char **uri = uris; uri && *uri; uri++) {
		g_autofree char *origin = g_filename_from_uri(*uri, NULL, error);

		if (!origin)
			return false;
		add_file(build, origin);
	}
	if (!compute_digest(build, error))
		return false;
	return !g_strcmp0(digest, build->digest) || set_error(error, "its files have changed");
}

struct saved_build *saved_build_load(const char *folder, GError **error)
{
	struct saved_build *build = saved_build_new(folder);

	if (!read_folder(build, error) || !stage_build(build, error)) {
		g_prefix_error(error, "cannot use the build saved in %s: ", folder);
		g_clear_pointer(&build, saved_build_free);
	}
	return build;
}

char **saved_build_environ(const struct saved_build *build, char **env)
{
	return redirect_environ(build->stage, env, build->has_libraries);
}

const struct saved_file *saved_build_find(const struct saved_build *build, const char *path)
{
	g_autofree char *real_path = realpath(path, NULL);

	for (unsigned int i = 0; i < build->files->len; i++) {
		const struct saved_file *file = build->files->pdata[i];

		if (!g_strcmp0(real_path, file->staged) || !g_strcmp0(real_path, file->origin))
			return file;
	}
	return NULL;
}
