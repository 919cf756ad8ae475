// SPDX-License-Identifier: GPL-3.0-or-later
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include <sbo/parse.h>

#include "environment.h"

char *report_path(const char *pattern, long pid)
{
	g_autofree char *number = g_strdup_printf("%ld", pid);
	GString *path = g_string_new(pattern);

	g_string_replace(path, "%p", number, 0);
	return g_string_free(path, FALSE);
}

char *output_problem(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);

	if (!*path)
		errno = ENOENT;
	else if (g_file_test(path, G_FILE_TEST_IS_DIR))
		errno = EISDIR;
	else if (!access(path, W_OK) || (errno == ENOENT && !access(folder, W_OK | X_OK)))
		return NULL;
	return g_strdup_printf("expected a file that can be written (%s)", g_strerror(errno));
}

char *variable_problem(const char *name, const char *value)
{
	g_autofree char *path = NULL;
	struct sbo_settings settings;
	unsigned int level;
	__u64 ns;

	if (!strcmp(name, SBO_ENV_POLICY))
		return g_strdup(sbo_parse_policy(value, &settings));
	if (!strcmp(name, SBO_ENV_T1) || !strcmp(name, SBO_ENV_T2))
		return g_strdup(sbo_parse_duration(value, &ns));
	if (!strcmp(name, SBO_ENV_MAX_ISA))
		return g_strdup(sbo_parse_isa(value, &level));
	path = report_path(value, getpid());
	return output_problem(path);
}

char **environment_problems(void)
{
	static const char *const names[] = { SBO_ENV_POLICY, SBO_ENV_T1, SBO_ENV_T2,
					     SBO_ENV_MAX_ISA, SBO_ENV_REPORT };
	GPtrArray *problems = g_ptr_array_new();

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		const char *value = g_getenv(names[i]);
		g_autofree char *problem =
			value && *value ? variable_problem(names[i], value) : NULL;

		if (problem)
			g_ptr_array_add(problems,
					g_strdup_printf("%s=%s: %s", names[i], value, problem));
	}
	g_ptr_array_add(problems, NULL);
	return (char **)g_ptr_array_free(problems, FALSE);
}
