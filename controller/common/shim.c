// SPDX-License-Identifier: GPL-3.0-or-later
#include <errno.h>
#include <unistd.h>

#include "cli.h"
#include "files.h"
#include "redirect.h"
#include "redirect/table.h"
#include "shim.h"
#include "tree.h"

/* Names the folder with the recipe and the log. Only a build that sboctl runs has it. */
#define BUILD_VARIABLE "SBOCTL_BUILD"
#define KEEP_SYMBOLS_VARIABLE "SBOCTL_KEEP_SYMBOLS"
#define SCRIPT_HEAD "#!/bin/sh\n# Written by sboctl.\n"
#define COMPILER_NAME "^(.+-)?(cc|c\\+\\+|gcc|g\\+\\+)(-[0-9.]+)?$"

struct shims {
	char *bin; /* stays, because CMake remembers where it found the compiler */
	char *build;
	char *redirect; /* brings calls by absolute path to the shims */
};

/* It uses only the shell's builtins, so that a call costs about a millisecond. */
static const char script_body[] =
	"[ -n \"$" BUILD_VARIABLE "\" ] || exec \"$compiler\" \"$@\"\n"
	"export " REDIRECT_VARIABLE "=\n"
	"PATH=${PATH#\"${0%/*}:\"}\n"
	"# The project may already build with a plan, which is now to be replaced.\n"
	"case $* in *-fmultiver_plan=*)\n"
	"\tfor argument; do\n"
	"\t\tshift\n"
	"\t\tcase $argument in -fmultiver_plan=*) ;; *) set -- \"$@\" \"$argument\" ;; esac\n"
	"\tdone\n"
	"esac\n"
	"# Configure probes, and calls that make no code, go to the compiler alone.\n"
	"case $PWD in */CMakeFiles/* | */meson-private*) exec \"$compiler\" \"$@\" ;; esac\n"
	"case $* in '' | -v) exec \"$compiler\" \"$@\" ;; esac\n"
	"previous=\n"
	"for argument; do\n"
	"\tcase $previous in -MF | -include) previous= && continue ;; esac\n"
	"\tcase $argument in\n"
	"\t-E | -M | -MM | -fsyntax-only | '-###' | *--version | --help* | -print-* | \\\n"
	"\t--print-* | -dump*version | -dumpmachine | -dumpspecs | /dev/null | \\\n"
	"\tconftest | conftest.* | */conftest.* | */meson-private/*)\n"
	"\t\texec \"$compiler\" \"$@\" ;;\n"
	"\tesac\n"
	"\tprevious=$argument\n"
	"done\n"
	"printf '%s\\0' \"$#\" \"$PWD\" \"$@\" >>\"$" BUILD_VARIABLE "/log/$$\" || exit\n"
	". \"$" BUILD_VARIABLE "/recipe\"\n";

static const char strip_body[] =
	"export " REDIRECT_VARIABLE "=\n"
	"exec \"$strip\" ${" KEEP_SYMBOLS_VARIABLE ":+--wildcard '--keep-symbol=*'} \"$@\"\n";

static char *ask_compiler(const char *compiler, const char *option)
{
	const char *argv[] = { compiler, option, NULL };
	char *answer;

	if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
			  &answer, NULL, NULL, NULL))
		return g_strdup("");
	return g_strstrip(answer);
}

char *compiler_folder(const char *compiler)
{
	g_autofree char *machine = ask_compiler(compiler, "-dumpmachine");
	g_autofree char *version = ask_compiler(compiler, "-dumpversion");
	g_autofree char *relative = g_build_filename("lib/sbo", machine, version, NULL);
	g_autofree char *folder = tree_path(relative);

	if (!*machine || !*version || !g_file_test(folder, G_FILE_TEST_IS_DIR))
		return NULL;
	return g_steal_pointer(&folder);
}

/* These take a compiler's name, and look for it on PATH, where they would find the shim again. */
static bool is_masquerade(const char *real_path)
{
	static const char *const names[] = { "ccache", "sccache", "distcc", "icecc", NULL };

	return g_strv_contains(names, strrchr(real_path, '/') + 1) ||
	       strstr(real_path, "/" PROJECT_STATE_DIR "/bin/");
}

static void append_assignment(GString *script, const char *name, const char *value)
{
	g_autofree char *quoted = g_shell_quote(value);

	g_string_append_printf(script, "%s=%s\n", name, quoted);
}

static bool write_script(const char *path, const GString *script, GError **error)
{
	return g_file_set_contents_full(path, script->str, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0777,
					error);
}

static bool write_strip_shim(const struct shims *shims, GError **error)
{
	g_autofree char *found = g_find_program_in_path("strip");
	g_autofree char *strip = found ? realpath(found, NULL) : NULL;
	g_autofree char *shim = g_build_filename(shims->redirect, "strip", NULL);
	g_autoptr(GString) script = g_string_new(SCRIPT_HEAD);

	if (!strip)
		return true;
	append_assignment(script, "strip", found);
	g_string_append(script, strip_body);
	return write_script(shim, script, error) &&
	       redirect_add(shims->redirect, strip, shim, error);
}

static bool write_shim(const char *shim, const char *compiler, GError **error)
{
	const char *name = strrchr(compiler, '/') + 1;
	bool is_cxx = strstr(name, "++");
	g_autofree char *driver = tree_path(is_cxx ? "bin/sbo-c++" : "bin/sbo-cc");
	g_autoptr(GString) script = g_string_new(SCRIPT_HEAD);

	append_assignment(script, "compiler", compiler);
	append_assignment(script, "driver", driver);
	if (!g_str_has_prefix(name, "sbo-"))
		g_string_append_printf(script, "export %s=\"$compiler\"\n",
				       is_cxx ? "SBO_GXX" : "SBO_GCC");
	g_string_append(script, script_body);
	return write_script(shim, script, error);
}

struct search {
	struct shims *shims;
	GHashTable *names; /* those that a compiler earlier on PATH has taken */
	GHashTable *fits; /* real path to whether the plugin fits */
	bool found;
};

static bool plugin_fits(struct search *search, const char *compiler, const char *real_path)
{
	if (!g_hash_table_contains(search->fits, real_path)) {
		g_autofree char *folder = compiler_folder(compiler);

		g_hash_table_insert(search->fits, g_strdup(real_path), GINT_TO_POINTER(!!folder));
	}
	return g_hash_table_lookup(search->fits, real_path);
}

static bool consider_compiler(struct search *search, const char *path, bool on_path, GError **error)
{
	g_autofree char *compiler = g_canonicalize_filename(path, NULL);
	g_autofree char *real_path = realpath(compiler, NULL);
	g_autofree char *name = g_path_get_basename(compiler);
	g_autofree char *shim = NULL;
	bool first;

	if (!real_path || access(real_path, X_OK) || is_masquerade(real_path))
		return true;
	first = on_path && g_hash_table_add(search->names, g_strdup(name));
	if (!first && g_hash_table_contains(search->fits, real_path))
		return true;
	if (!plugin_fits(search, compiler, real_path))
		return true;

	search->found = true;
	if (first)
		shim = g_build_filename(search->shims->bin, name, NULL);
	else
		shim = g_strdup_printf("%s/shim-%u", search->shims->redirect,
				       g_hash_table_size(search->fits));
	return write_shim(shim, compiler, error) &&
	       redirect_add(search->shims->redirect, real_path, shim, error);
}

static bool search_path(struct search *search, GError **error)
{
	g_autoptr(GRegex) pattern = g_regex_new(COMPILER_NAME, G_REGEX_RAW, 0, NULL);
	g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ?: "", ":", -1);

	for (char **folder = folders; *folder; folder++) {
		g_autoptr(GDir) entries = g_dir_open(*folder, 0, NULL);
		const char *name;

		while (entries && (name = g_dir_read_name(entries))) {
			g_autofree char *path = g_build_filename(*folder, name, NULL);

			if (g_regex_match(pattern, name, 0, NULL) &&
			    !consider_compiler(search, path, true, error))
				return false;
		}
	}
	return true;
}

static bool search_variable(struct search *search, const char *variable, GError **error)
{
	g_auto(GStrv) words = g_strsplit(g_getenv(variable) ?: "", " ", -1);

	for (char **word = words; *word; word++) {
		if (**word == '/' && !consider_compiler(search, *word, false, error))
			return false;
	}
	return true;
}

static bool write_shims(struct shims *shims, GError **error)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) fits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct search search = { .shims = shims, .names = names, .fits = fits };

	if (!folder_create(shims->bin, error) || !search_path(&search, error) ||
	    !search_variable(&search, "CC", error) || !search_variable(&search, "CXX", error))
		return false;
	return search.found ||
	       set_error(error, "no GCC on PATH is one that SBO was built for; run sboctl doctor");
}

struct shims *shims_install(const char *state_folder, GError **error)
{
	struct shims *shims = g_new0(struct shims, 1);

	shims->bin = g_build_filename(state_folder, "bin", NULL);
	shims->redirect = redirect_create(error);
	if (shims->redirect && write_shims(shims, error) && write_strip_shim(shims, error))
		shims->build = g_build_filename(shims->redirect, "build", NULL);
	else
		g_clear_pointer(&shims, shims_free);
	return shims;
}

void shims_free(struct shims *shims)
{
	if (!shims)
		return;
	redirect_destroy(shims->redirect);
	g_free(shims->bin);
	g_free(shims->build);
	g_free(shims);
}

static void append_words(GString *script, const char *const *words)
{
	for (; words && *words; words++) {
		g_autofree char *quoted = g_shell_quote(*words);

		g_string_append_printf(script, " %s", quoted);
	}
}

static bool write_recipe(const char *path, const struct build_recipe *recipe, GError **error)
{
	/* A compiler that calls itself again, as for LTO, has its flags already. */
	g_autoptr(GString) script = g_string_new("export " BUILD_VARIABLE "=");

	if (recipe)
		append_words(script, recipe->env);
	g_string_append_printf(script, "\nexec \"$%s\" \"$@\"", recipe ? "driver" : "compiler");
	if (recipe)
		append_words(script, recipe->flags);
	g_string_append_c(script, '\n');
	return file_replace(path, script->str, -1, error);
}

char **shims_begin_build(const struct shims *shims, const struct build_recipe *recipe,
			 GError **error)
{
	g_autofree char *log = g_build_filename(shims->build, "log", NULL);
	g_autofree char *recipe_path = g_build_filename(shims->build, "recipe", NULL);
	char **env;

	folder_remove(log);
	if (!folder_create(log, error) || !write_recipe(recipe_path, recipe, error))
		return NULL;

	env = redirect_environ(shims->redirect, g_get_environ(), false);
	if (!strchr(shims->bin, ':'))
		env = environ_prepend(env, "PATH", shims->bin);
	if (recipe && recipe->keep_symbols)
		env = g_environ_setenv(env, KEEP_SYMBOLS_VARIABLE, "1", TRUE);
	/* A cache in front of the shim sees neither the flags it adds nor the files they write. */
	env = g_environ_setenv(env, "CCACHE_DISABLE", "1", TRUE);
	env = g_environ_setenv(env, "SCCACHE_RECACHE", "1", TRUE);
	return g_environ_setenv(env, BUILD_VARIABLE, shims->build, TRUE);
}

/* Each record is the number of arguments, the directory and the arguments, all ending in NUL. */
static void read_calls(const char *path, GPtrArray *calls)
{
	g_autofree char *text = NULL;
	gsize size, offset = 0;

	if (!g_file_get_contents(path, &text, &size, NULL))
		return;
	while (offset < size) {
		g_autoptr(GStrvBuilder) call = g_strv_builder_new();
		guint64 n_arguments = g_ascii_strtoull(text + offset, NULL, 10);

		offset += strlen(text + offset) + 1;
		for (guint64 i = 0; i <= n_arguments; i++) {
			if (offset >= size)
				return;
			g_strv_builder_add(call, text + offset);
			offset += strlen(text + offset) + 1;
		}
		g_ptr_array_add(calls, g_strv_builder_end(call));
	}
}

GPtrArray *shims_read_log(const struct shims *shims)
{
	g_autofree char *log = g_build_filename(shims->build, "log", NULL);
	g_autoptr(GDir) entries = g_dir_open(log, 0, NULL);
	GPtrArray *calls = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
	const char *name;

	while (entries && (name = g_dir_read_name(entries))) {
		g_autofree char *path = g_build_filename(log, name, NULL);

		read_calls(path, calls);
	}
	return calls;
}
