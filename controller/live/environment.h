/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The SBO_* variables, as a program would read them. */
#ifndef SBOCTL_ENVIRONMENT_H
#define SBOCTL_ENVIRONMENT_H

#include <glib.h>

/* NULL if a program would honour @value, or else a phrase for g_free(). */
char *variable_problem(const char *name, const char *value);

/* The same, for a file that is to be written. */
char *output_problem(const char *path);

/* A sentence for each variable in this process that a program would not honour. */
char **environment_problems(void);

/* The file that SBO_REPORT=@pattern names for a process, for g_free(). */
char *report_path(const char *pattern, long pid);

#endif /* SBOCTL_ENVIRONMENT_H */
