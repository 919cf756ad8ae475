// SPDX-License-Identifier: GPL-3.0-or-later
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "output.h"

G_GNUC_PRINTF(3, 0)
static void message(enum colour colour, const char *label, const char *format, va_list arguments)
{
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	g_autofree char *safe = safe_lines(text);

	fflush(stdout);
	fprintf(stderr, "sboctl: %s%s:%s %s\n", colour_code(stderr, colour), label,
		colour_code(stderr, COLOUR_RESET), safe);
}

void cli_warn(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	message(COLOUR_YELLOW, "warning", format, arguments);
	va_end(arguments);
}

int cli_fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	message(COLOUR_RED, "error", format, arguments);
	va_end(arguments);
	return EXIT_FAILURE;
}

int cli_usage_error(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	message(COLOUR_RED, "error", format, arguments);
	va_end(arguments);
	fprintf(stderr, "Try '%s --help'.\n", g_get_prgname());
	return EXIT_USAGE;
}

bool set_error(GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(SBOCTL_ERROR, 0, format, arguments));
	va_end(arguments);
	return false;
}

static void list_commands(FILE *out, const struct cli_help *help,
			  const struct cli_command *commands)
{
	fprintf(out, "Usage:\n  %s COMMAND [OPTION...]\n\n%s\n\nCommands:\n", g_get_prgname(),
		help->summary);
	for (const struct cli_command *command = commands; command->name; command++)
		fprintf(out, "  %-12s %s\n", command->name, command->summary);
	fprintf(out,
		"\nOptions:\n"
		"  -h, --help   Show this, or after a command, its options\n"
		"  --version    Show the version\n"
		"\nExamples:\n%s",
		help->examples);
}

int cli_dispatch(const struct cli_help *help, const struct cli_command *commands, int argc,
		 char **argv)
{
	if (argc < 2) {
		list_commands(stderr, help, commands);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		list_commands(stdout, help, commands);
		return EXIT_SUCCESS;
	}
	if (!strcmp(argv[1], "--version")) {
		puts("sboctl " SBO_VERSION);
		return EXIT_SUCCESS;
	}
	for (const struct cli_command *command = commands; command->name; command++) {
		if (!strcmp(argv[1], command->name)) {
			g_autofree char *name = g_strjoin(" ", g_get_prgname(), argv[1], NULL);

			g_set_prgname(name);
			return command->run(argc - 1, argv + 1);
		}
	}
	return cli_usage_error("unknown command '%s'", argv[1]);
}

char **cli_parse(const struct cli_help *help, const GOptionEntry *entries, char **argv)
{
	g_autoptr(GOptionContext) context = g_option_context_new(help->arguments);
	g_autofree char *examples = g_strconcat("Examples:\n", help->examples, NULL);
	g_auto(GStrv) words = g_strdupv(argv);
	g_autoptr(GError) error = NULL;
	char **rest = NULL;
	const GOptionEntry remaining[] = { CLI_TEXTS(G_OPTION_REMAINING, &rest, NULL, NULL), {} };

	g_option_context_set_summary(context, help->summary);
	g_option_context_set_description(context, g_strchomp(examples));
	g_option_context_set_strict_posix(context, help->options_first);
	g_option_context_add_main_entries(context, entries, NULL);
	g_option_context_add_main_entries(context, remaining, NULL);
	if (!g_option_context_parse_strv(context, &words, &error))
		exit(cli_usage_error("%s", error->message));
	if (rest && !help->arguments)
		exit(cli_usage_error("unexpected argument '%s'", rest[0]));
	return rest ?: g_new0(char *, 1);
}

int cli_pid(const char *text)
{
	guint64 pid = 0;

	if (text && !g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &pid, NULL))
		exit(cli_usage_error("--pid '%s': expected a process id", text));
	return (int)pid;
}
