// SPDX-License-Identifier: GPL-3.0-or-later
#include <fcntl.h>

#include <gelf.h>

#include "build_log.h"
#include "files.h"
#include "snapshot.h"

static bool is_position_independent_program(Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	GElf_Dyn entry;

	while ((section = elf_nextscn(elf, section))) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNAMIC)
			continue;
		for (int i = 0; gelf_getdyn(elf_getdata(section, NULL), i, &entry); i++) {
			if (entry.d_tag == DT_FLAGS_1)
				return entry.d_un.d_val & DF_1_PIE;
		}
	}
	return false;
}

enum binary_kind binary_kind(const char *path)
{
	auto_fd int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	enum binary_kind kind = BINARY_NONE;
	GElf_Ehdr header;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	if (!gelf_getehdr(elf, &header))
		header.e_type = ET_NONE;
	if (header.e_type == ET_REL)
		kind = BINARY_OBJECT;
	else if (header.e_type == ET_EXEC)
		kind = BINARY_PROGRAM;
	else if (header.e_type == ET_DYN)
		kind = is_position_independent_program(elf) ? BINARY_PROGRAM : BINARY_LIBRARY;
	elf_end(elf);
	return kind;
}

static void compilation_free(void *data)
{
	struct compilation *compilation = data;

	g_free(compilation->directory);
	g_free(compilation->source);
	g_free(compilation->output);
	g_free(compilation);
}

static bool is_source(const char *argument)
{
	static const char *const suffixes[] = { ".c",	".i",	".cc", ".cp", ".cxx", ".cpp",
						".CPP", ".c++", ".C",  ".ii", NULL };
	const char *suffix = strrchr(argument, '.');

	return *argument != '-' && suffix && g_strv_contains(suffixes, suffix);
}

static bool takes_value(const char *option)
{
	static const char *const options[] = { "-MF",	    "-MT", "-MQ", "-include", "-imacros",
					       "-dumpbase", "-D",  "-I",  "-x",	      NULL };

	return g_strv_contains(options, option);
}

/* Where `cc -c` puts the object of @source. */
static char *default_object(const char *source)
{
	g_autofree char *name = g_path_get_basename(source);

	*strrchr(name, '.') = '\0';
	return g_strconcat(name, ".o", NULL);
}

static void read_call(struct build_log *log, const char *directory, char **arguments)
{
	g_autoptr(GPtrArray) sources = g_ptr_array_new();
	const char *output = NULL;
	bool links = true;

	for (char **argument = arguments; *argument; argument++) {
		if (!strcmp(*argument, "-c") || !strcmp(*argument, "-S"))
			links = false;
		else if (!strcmp(*argument, "-o") && argument[1])
			output = *++argument;
		else if (g_str_has_prefix(*argument, "-o"))
			output = *argument + strlen("-o");
		else if (takes_value(*argument) && argument[1])
			argument++;
		else if (is_source(*argument))
			g_ptr_array_add(sources, *argument);
	}
	if (links) {
		output = output ?: "a.out";
		g_ptr_array_add(log->linked, g_canonicalize_filename(output, directory));
	}
	for (unsigned int i = 0; i < sources->len; i++) {
		struct compilation *compilation = g_new(struct compilation, 1);
		g_autofree char *object = default_object(sources->pdata[i]);

		compilation->directory = g_strdup(directory);
		compilation->source = g_canonicalize_filename(sources->pdata[i], directory);
		compilation->output = g_canonicalize_filename(output ?: object, directory);
		g_ptr_array_add(log->compiled, compilation);
	}
}

static int compare_compilations(const void *a, const void *b)
{
	const struct compilation *first = *(struct compilation *const *)a;
	const struct compilation *second = *(struct compilation *const *)b;

	return strcmp(first->source, second->source) ?: strcmp(first->output, second->output);
}

void build_log_read_calls(struct build_log *log, const GPtrArray *calls)
{
	g_clear_pointer(&log->compiled, g_ptr_array_unref);
	g_clear_pointer(&log->linked, g_ptr_array_unref);
	log->compiled = g_ptr_array_new_with_free_func(compilation_free);
	log->linked = g_ptr_array_new_with_free_func(g_free);
	for (unsigned int i = 0; i < calls->len; i++) {
		char **call = calls->pdata[i];
		g_autofree char *directory = realpath(call[0], NULL);

		read_call(log, directory ?: call[0], call + 1);
	}
	g_ptr_array_sort(log->compiled, compare_compilations);
	sort_paths(log->linked);
}

static void add_if_binary(GHashTable *binaries, const char *path)
{
	enum binary_kind kind = binary_kind(path);
	char *real_path;

	if (kind != BINARY_PROGRAM && kind != BINARY_LIBRARY)
		return;
	real_path = realpath(path, NULL);
	if (real_path)
		g_hash_table_add(binaries, real_path);
}

/* Adds the folders that the words of @text name or lie in, with the library folders nearby. */
static void add_folders(GHashTable *folders, const char *text)
{
	static const char *const nearby[] = { ".",	   "..",	  "lib",   "bin",
					      "../../lib", "../../lib64", "../lib" };
	g_auto(GStrv) words = g_strsplit_set(text ?: "", " \t\n:;,=&|<>()'\"", -1);

	for (char **word = words; *word; word++) {
		for (size_t i = 0; i < G_N_ELEMENTS(nearby) && strchr(*word, '/'); i++) {
			g_autofree char *path = g_build_filename(*word, nearby[i], NULL);

			if (g_str_has_prefix(path, "~/")) {
				g_free(path);
				path = g_build_filename(g_get_home_dir(), *word + 1, nearby[i],
							NULL);
			}
			g_hash_table_add(folders, g_canonicalize_filename(path, NULL));
		}
	}
}

static GHashTable *install_folders(const GPtrArray *calls, const struct workload *workload)
{
	GHashTable *folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	add_folders(folders, workload->run);
	add_folders(folders, workload->build);
	add_folders(folders, g_getenv("PATH"));
	add_folders(folders, g_getenv("LD_LIBRARY_PATH"));
	for (unsigned int i = 0; i < calls->len; i++) {
		for (char **argument = calls->pdata[i]; *argument; argument++) {
			if (g_str_has_prefix(*argument, "-Wl,"))
				add_folders(folders, *argument);
		}
	}
	return folders;
}

static void add_installed(GHashTable *binaries, GHashTable *folders, gint64 start_ns)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GHashTableIter iterator;
	gpointer key;

	g_hash_table_iter_init(&iterator, binaries);
	while (g_hash_table_iter_next(&iterator, &key, NULL))
		g_hash_table_add(names, g_path_get_basename(key));

	g_hash_table_iter_init(&iterator, folders);
	while (g_hash_table_iter_next(&iterator, &key, NULL)) {
		g_autoptr(GDir) entries = g_dir_open(key, 0, NULL);
		const char *name;

		while (entries && (name = g_dir_read_name(entries))) {
			g_autofree char *path = g_build_filename(key, name, NULL);

			if (g_hash_table_contains(names, name) &&
			    file_change_time(path) >= start_ns)
				add_if_binary(binaries, path);
		}
	}
}

void build_log_find_binaries(struct build_log *log, const GPtrArray *calls,
			     const GPtrArray *changes, const struct workload *workload,
			     gint64 start_ns)
{
	g_autoptr(GHashTable) binaries = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
	g_autoptr(GHashTable) folders = install_folders(calls, workload);
	g_autoptr(GPtrArray) earlier = g_steal_pointer(&log->binaries);
	const GPtrArray *lists[] = { changes, log->linked, earlier };
	GHashTableIter iterator;
	gpointer path;

	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
		for (unsigned int j = 0; lists[i] && j < lists[i]->len; j++)
			add_if_binary(binaries, lists[i]->pdata[j]);
	}
	add_installed(binaries, folders, start_ns);

	log->binaries = g_ptr_array_new_with_free_func(g_free);
	g_hash_table_iter_init(&iterator, binaries);
	while (g_hash_table_iter_next(&iterator, &path, NULL))
		g_ptr_array_add(log->binaries, g_strdup(path));
	sort_paths(log->binaries);
}

void build_log_clear(struct build_log *log)
{
	g_clear_pointer(&log->compiled, g_ptr_array_unref);
	g_clear_pointer(&log->linked, g_ptr_array_unref);
	g_clear_pointer(&log->binaries, g_ptr_array_unref);
}
