/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Command lines, messages and exit statuses. */
#ifndef SBOCTL_CLI_H
#define SBOCTL_CLI_H

#include <stdbool.h>
#include <stdlib.h>

#include <glib.h>

#define EXIT_USAGE 2

/* The domain of sboctl's own errors. Their message names the cause and the remedy. */
#define SBOCTL_ERROR g_quark_from_static_string("sboctl")

/**
 * struct cli_help - what --help says
 * @arguments: what follows the options in the usage line, or NULL if nothing may
 * @summary: what the command does
 * @examples: lines indented by two spaces, each ending in a newline
 * @options_first: the first argument ends the options, as for a command to run
 */
struct cli_help {
	const char *arguments;
	const char *summary;
	const char *examples;
	bool options_first;
};

struct cli_command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
};

/*
 * Entries of a GOptionEntry table. CLI_TEXT sets a char * and CLI_TEXTS a char **,
 * both to the bytes as typed, whatever the locale. CLI_FLAG sets a gboolean.
 */
#define CLI_OPTION(name, type, variable, value, text) \
	((GOptionEntry){ name, 0, 0, G_OPTION_ARG_##type, variable, text, value })
#define CLI_TEXT(name, variable, value, text) CLI_OPTION(name, FILENAME, variable, value, text)
#define CLI_TEXTS(name, variable, value, text) \
	CLI_OPTION(name, FILENAME_ARRAY, variable, value, text)
#define CLI_INT(name, variable, value, text) CLI_OPTION(name, INT, variable, value, text)
#define CLI_DOUBLE(name, variable, value, text) CLI_OPTION(name, DOUBLE, variable, value, text)
#define CLI_FLAG(name, variable, text) CLI_OPTION(name, NONE, variable, NULL, text)
#define CLI_JSON(variable) CLI_FLAG("json", variable, "Print JSON")

/* Runs the command that argv[1] names. @commands ends with an empty entry. */
int cli_dispatch(const struct cli_help *help, const struct cli_command *commands, int argc,
		 char **argv);

/*
 * Parses the options and returns the other arguments, for g_strfreev(). Exits after
 * --help or a usage error. @entries ends with an empty entry.
 */
char **cli_parse(const struct cli_help *help, const GOptionEntry *entries, char **argv);

/*
 * The process id that --pid gave as @text, or 0 for NULL. Exits if it is none: a
 * script's empty or zero $pid must not come to mean every process.
 */
int cli_pid(const char *text);

/* These print to standard error, with control characters escaped. */
void cli_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Returns EXIT_FAILURE. */
int cli_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Returns EXIT_USAGE. */
int cli_usage_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Sets @error in the SBOCTL_ERROR domain, and returns false. */
bool set_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif /* SBOCTL_CLI_H */
