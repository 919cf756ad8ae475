// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * redirect.so, which makes a command use other files than those it names. In LD_PRELOAD it
 * replaces programs as they are started, static ones included. In LD_AUDIT it replaces shared
 * libraries, wherever the loader found them. It does nothing while a program runs.
 *
 * The exec functions are called after vfork(), so nothing here allocates or keeps state.
 */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "table.h"

static char table[PATH_MAX];

static typeof(execve) *libc_execve;
static typeof(execvpe) *libc_execvpe;
static typeof(posix_spawn) *libc_posix_spawn;
static typeof(posix_spawnp) *libc_posix_spawnp;

/* Another library's constructor may start a program before this has run as one. */
__attribute__((constructor)) static void initialise(void)
{
	if (libc_posix_spawnp)
		return;
	/* A copy, because the program may clear its environment. */
	snprintf(table, sizeof(table), "%s", getenv(REDIRECT_VARIABLE) ?: "");
	libc_execve = dlsym(RTLD_NEXT, "execve");
	libc_execvpe = dlsym(RTLD_NEXT, "execvpe");
	libc_posix_spawn = dlsym(RTLD_NEXT, "posix_spawn");
	libc_posix_spawnp = dlsym(RTLD_NEXT, "posix_spawnp");
}

/* Puts the replacement of @path, if it has one, in @buffer. */
static bool look_up(const char *path, char buffer[PATH_MAX])
{
	char entry[PATH_MAX];
	ssize_t length;

	/* Most paths that a search tries do not exist, and access() is the quick way to tell. */
	if (!*table || access(path, F_OK) || !realpath(path, buffer) ||
	    snprintf(entry, sizeof(entry), "%s%s", table, buffer) >= PATH_MAX)
		return false;
	length = readlink(entry, buffer, PATH_MAX - 1);
	if (length < 0)
		return false;
	buffer[length] = '\0';
	return true;
}

static bool is_turned_off(char *const env[])
{
	for (; env && *env; env++) {
		if (!strcmp(*env, REDIRECT_VARIABLE "="))
			return true;
	}
	return false;
}

static const char *replace(const char *path, char *const env[], char buffer[PATH_MAX])
{
	initialise();
	return !is_turned_off(env) && look_up(path, buffer) ? buffer : path;
}

/* The same, for a name that is looked for on PATH. */
static const char *replace_on_path(const char *name, char *const env[], char buffer[PATH_MAX])
{
	const char *folder = getenv("PATH") ?: "/bin:/usr/bin";
	char path[PATH_MAX];
	struct stat status;

	if (strchr(name, '/'))
		return replace(name, env, buffer);
	initialise();
	do {
		int length = (int)strcspn(folder, ":");

		snprintf(path, sizeof(path), "%.*s%s%s", length, folder, length ? "/" : "", name);
		if (!access(path, X_OK) && !stat(path, &status) && S_ISREG(status.st_mode))
			return replace(path, env, buffer) == buffer ? buffer : name;
		folder += length;
	} while (*folder++);
	return name;
}

int execve(const char *path, char *const argv[], char *const env[])
{
	char buffer[PATH_MAX];

	path = replace(path, env, buffer);
	return libc_execve(path, argv, env);
}

int execvpe(const char *name, char *const argv[], char *const env[])
{
	char buffer[PATH_MAX];

	name = replace_on_path(name, env, buffer);
	return libc_execvpe(name, argv, env);
}

int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
		const posix_spawnattr_t *attributes, char *const argv[], char *const env[])
{
	char buffer[PATH_MAX];

	path = replace(path, env, buffer);
	return libc_posix_spawn(pid, path, actions, attributes, argv, env);
}

int posix_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,
		 const posix_spawnattr_t *attributes, char *const argv[], char *const env[])
{
	char buffer[PATH_MAX];

	name = replace_on_path(name, env, buffer);
	return libc_posix_spawnp(pid, name, actions, attributes, argv, env);
}

/* Inside libc the other exec functions reach the kernel directly, so each needs replacing. */

int execv(const char *path, char *const argv[])
{
	return execve(path, argv, environ);
}

int execvp(const char *name, char *const argv[])
{
	return execvpe(name, argv, environ);
}

static size_t count_arguments(va_list rest)
{
	size_t n = 1;
	va_list copy;

	va_copy(copy, rest);
	while (va_arg(copy, char *))
		n++;
	va_end(copy);
	return n;
}

typedef int exec_fn(const char *path, char *const argv[], char *const envp[]);

static int exec_list(exec_fn *exec, bool env_follows, const char *path, const char *first,
		     va_list rest)
{
	size_t n = count_arguments(rest);
	/* A child of vfork() may not call malloc(). */
	char **argv = alloca((n + 1) * sizeof(*argv));

	argv[0] = (char *)first;
	for (size_t i = 1; i <= n; i++)
		argv[i] = va_arg(rest, char *);
	return exec(path, argv, env_follows ? va_arg(rest, char **) : environ);
}

#define DEFINE_EXEC_LIST(name, exec, env_follows)                         \
	int name(const char *path, const char *first, ...)                \
	{                                                                 \
		va_list rest;                                             \
		int result;                                               \
                                                                          \
		va_start(rest, first);                                    \
		result = exec_list(exec, env_follows, path, first, rest); \
		va_end(rest);                                             \
		return result;                                            \
	}

DEFINE_EXEC_LIST(execl, execve, false)
DEFINE_EXEC_LIST(execle, execve, true)
DEFINE_EXEC_LIST(execlp, execvpe, false)

unsigned int la_version(unsigned int version)
{
	return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* The loader holds its lock, and is done with one answer before it asks for the next. */
char *la_objsearch(const char *name, uintptr_t *cookie __attribute__((unused)), unsigned int flag)
{
	static char buffers[2][PATH_MAX];
	/* It may pass an answer back as the next question. */
	char *buffer = buffers[flag == LA_SER_ORIG];

	return strchr(name, '/') && look_up(name, buffer) ? buffer : (char *)name;
}
