// SPDX-License-Identifier: GPL-3.0-or-later
/* sbo-cc and sbo-c++: GCC with SBO's specs file, found relative to this program. */

#include <err.h>
#include <errno.h>
#include <libgen.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "format/list.h"

/* The Makefile sets these for each of the two programs. */
#ifndef DEFAULT_COMPILER
#define DEFAULT_COMPILER "/usr/bin/gcc"
#define DEFAULT_FOLDER "."
#define COMPILER_VARIABLE "SBO_GCC"
#endif

#define ADDED_ARGUMENTS 3

static char *find_tree(void)
{
	char *self = realpath("/proc/self/exe", NULL);

	if (!self)
		err(EXIT_FAILURE, "cannot find where SBO is installed; mount /proc");

	char *tree = sbo_printf("%s/lib/sbo", dirname(dirname(self)));

	free(self);
	return tree;
}

/* Another compiler has a plugin of its own, and knows where to look for it. */
static char *ask_for_plugin(char *compiler, char *specs)
{
	static char question[] = "-print-file-name=sbo.so";
	char *arguments[] = { compiler, specs, question, NULL };
	posix_spawn_file_actions_t actions;
	char *answer = NULL;
	size_t size = 0;
	int ends[2];
	pid_t child;

	if (pipe(ends))
		err(EXIT_FAILURE, "cannot make a pipe");
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	errno = posix_spawnp(&child, compiler, &actions, NULL, arguments, environ);
	if (errno)
		err(EXIT_FAILURE, "cannot run %s, which %s names", compiler, COMPILER_VARIABLE);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);

	FILE *output = fdopen(ends[0], "r");

	if (!output || getline(&answer, &size, output) < 0)
		errx(EXIT_FAILURE, "%s is not GCC; set %s to a GCC", compiler, COMPILER_VARIABLE);
	fclose(output);
	waitpid(child, NULL, 0);
	answer[strcspn(answer, "\n")] = '\0';
	return answer;
}

static bool is_default(const char *compiler)
{
	char *given = realpath(compiler, NULL), *built = realpath(DEFAULT_COMPILER, NULL);
	bool same = given && built && !strcmp(given, built);

	free(given);
	free(built);
	return same;
}

int main(int argc, char **argv)
{
	static char default_compiler[] = DEFAULT_COMPILER, loaded[] = "-fplugin-arg-sbo-loaded";
	char *compiler = getenv(COMPILER_VARIABLE), *tree = find_tree();
	char **arguments = sbo_zalloc(argc + ADDED_ARGUMENTS + 1, sizeof(*arguments));
	char *specs = sbo_printf("-specs=%s/sbo.specs", tree), *plugin;

	if (!compiler || !*compiler)
		compiler = default_compiler;
	plugin = is_default(compiler) ? sbo_printf("%s/" DEFAULT_FOLDER "/sbo.so", tree) :
					ask_for_plugin(compiler, specs);
	if (!strchr(plugin, '/') || access(plugin, R_OK))
		errx(EXIT_FAILURE,
		     "%s has no plugin for %s; in the source of SBO, run 'make install' with CC and CXX set to that compiler",
		     tree, compiler);
	arguments[0] = compiler;
	arguments[1] = specs;
	arguments[2] = sbo_printf("-fplugin=%s", plugin);
	arguments[3] = loaded;
	memcpy(arguments + ADDED_ARGUMENTS + 1, argv + 1, (argc - 1) * sizeof(*argv));
	execvp(compiler, arguments);
	err(EXIT_FAILURE, "cannot run %s; install it, or set %s", compiler, COMPILER_VARIABLE);
}
