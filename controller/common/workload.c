// SPDX-License-Identifier: GPL-3.0-or-later
#include <math.h>

#include "cli.h"
#include "workload.h"

#define PLACEHOLDER "{}"
#define MAX_EXIT_STATUS 255

void workload_parse(struct workload *workload, const struct cli_help *help,
		    const GOptionEntry *own_entries, char **argv)
{
	const GOptionEntry entries[] = {
		CLI_TEXT("build", &workload->build, "COMMAND", "Build the project with COMMAND"),
		CLI_TEXT("clean", &workload->clean, "COMMAND",
			 "Run COMMAND before each build, so that everything is compiled"),
		CLI_TEXT("run", &workload->run, "COMMAND",
			 "Run the program with COMMAND; {} stands for each input"),
		CLI_FLAG("stdin", &workload->input_on_stdin,
			 "Give each input file to the program as its standard input"),
		CLI_TEXTS("output", &workload->outputs, "FILE",
			  "Compare FILE, not all files it writes; - for none; may be repeated"),
		CLI_TEXT("filter", &workload->filter, "COMMAND",
			 "Pass output through COMMAND before comparing it"),
		CLI_FLAG("ignore-output", &workload->ignore_output, "Compare only the exit status"),
		CLI_TEXT("allow-exit", &workload->allow_exit, "LIST",
			 "Accept these exit statuses besides 0, such as 1,2 or any"),
		CLI_DOUBLE("timeout", &workload->timeout, "SECONDS",
			   "Stop a run that takes longer"),
	};
	g_autoptr(GArray) all = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
	g_autoptr(GError) error = NULL;
	g_auto(GStrv) inputs = NULL;

	g_array_append_vals(all, entries, G_N_ELEMENTS(entries));
	for (; own_entries->long_name; own_entries++)
		g_array_append_vals(all, own_entries, 1);
	inputs = cli_parse(help, &g_array_index(all, GOptionEntry, 0), argv);
	if (!workload_set_inputs(workload, (int)g_strv_length(inputs), inputs, &error))
		exit(cli_usage_error("%s", error->message));
}

/* Returns false if @list is malformed. */
static bool find_exit_status(const char *list, int wanted, bool *found)
{
	g_auto(GStrv) items = g_strsplit(list, ",", -1);
	gint64 status;

	*found = !strcmp(list, "any");
	if (*found)
		return true;
	for (char **item = items; *item; item++) {
		if (!g_ascii_string_to_signed(g_strstrip(*item), 10, 0, MAX_EXIT_STATUS, &status,
					      NULL))
			return false;
		*found |= status == wanted;
	}
	return *items;
}

bool workload_allows_exit(const struct workload *workload, int exit_status)
{
	bool found = false;

	if (workload->allow_exit)
		find_exit_status(workload->allow_exit, exit_status, &found);
	return found || !exit_status;
}

static bool check_options(const struct workload *workload, GError **error)
{
	bool found;

	if (!workload->build || !*workload->build)
		return set_error(error, "say how to build the project, as in --build make");
	if (!workload->run || !*workload->run)
		return set_error(error, "say how to run the program, as in --run './prog {}'");
	if (!isfinite(workload->timeout) || workload->timeout < 0)
		return set_error(error, "--timeout takes a number of seconds, such as 60");
	if (workload->allow_exit && !find_exit_status(workload->allow_exit, 0, &found))
		return set_error(error, "--allow-exit takes statuses up to 255, as in 1,2, or any");
	if (workload->ignore_output && (workload->outputs || workload->filter))
		return set_error(error, "--ignore-output cannot go with --output or --filter");
	return true;
}

bool workload_set_inputs(struct workload *workload, int n_inputs, char **inputs, GError **error)
{
	bool takes_input;

	if (!check_options(workload, error))
		return false;
	takes_input = workload->input_on_stdin || strstr(workload->run, PLACEHOLDER);
	if (takes_input && !n_inputs)
		return set_error(error, "name at least one input, after the options");
	if (!takes_input && n_inputs)
		return set_error(
			error,
			"--run does not use the inputs; put {} where each goes, or add --stdin");

	workload->n_inputs = MAX(n_inputs, 1);
	workload->inputs = g_new0(char *, workload->n_inputs + 1);
	for (unsigned int i = 0; i < workload->n_inputs; i++)
		workload->inputs[i] = g_strdup(n_inputs ? inputs[i] : "");
	return true;
}

void workload_clear(struct workload *workload)
{
	g_free(workload->build);
	g_free(workload->clean);
	g_free(workload->run);
	g_strfreev(workload->inputs);
	g_strfreev(workload->outputs);
	g_free(workload->filter);
	g_free(workload->allow_exit);
	*workload = (struct workload){};
}

/* A file whose name starts with a dash must not be taken for an option. */
static char *input_word(const char *input)
{
	bool needs_folder = *input == '-' && g_file_test(input, G_FILE_TEST_EXISTS);

	return g_strconcat(needs_folder ? "./" : "", input, NULL);
}

/*
 * Follows the shell's quoting through the character at @text. @open is a stack of what
 * is open: a quote, or a bracket or backquote, inside which quoting starts afresh.
 * Returns how many characters that took.
 */
static size_t follow_quoting(GString *open, const char *text)
{
	char innermost = open->str[open->len - 1];

	if (*text == (innermost == '(' ? ')' : innermost)) {
		g_string_truncate(open, MAX(open->len - 1, 1));
		return 1;
	}
	if (innermost == '\'')
		return 1;
	if (*text == '\\' && text[1])
		return 2;
	if (g_str_has_prefix(text, "$(")) {
		g_string_append_c(open, '(');
		return 2;
	}
	if (*text == '`' || (innermost != '"' && strchr("'\"(", *text)))
		g_string_append_c(open, *text);
	return 1;
}

char *workload_command(const struct workload *workload, const char *input)
{
	g_autofree char *word = input_word(input);
	g_autofree char *quoted = g_shell_quote(word);
	g_autoptr(GString) open = g_string_new("(");
	GString *command = g_string_new(NULL);
	const char *text = workload->run;

	if (workload->input_on_stdin)
		g_string_printf(command, "exec <%s; ", quoted);
	while (*text) {
		char innermost = open->str[open->len - 1];
		size_t length = strlen(PLACEHOLDER);

		if (!g_str_has_prefix(text, PLACEHOLDER)) {
			length = follow_quoting(open, text);
			g_string_append_len(command, text, (gssize)length);
		} else if (innermost == '\'' || innermost == '"') {
			g_string_append_printf(command, "%c%s%c", innermost, quoted, innermost);
		} else {
			g_string_append(command, quoted);
		}
		text += length;
	}
	return g_string_free(command, FALSE);
}

char **workload_outputs(const struct workload *workload, const char *input)
{
	g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

	for (char **output = workload->outputs; output && *output; output++) {
		g_autoptr(GString) path = g_string_new(*output);

		g_string_replace(path, PLACEHOLDER, input, 0);
		if (strcmp(*output, "-") != 0)
			g_strv_builder_add(paths, path->str);
	}
	return g_strv_builder_end(paths);
}

char *workload_run_digest(const struct workload *workload)
{
	g_autofree char *outputs = workload->outputs ? g_strjoinv("\n", workload->outputs) : NULL;
	const char *texts[] = { workload->run, outputs, workload->filter, workload->allow_exit };
	g_autoptr(GString) all = g_string_new(NULL);

	g_string_printf(all, "%a %d %d", workload->timeout, workload->input_on_stdin,
			workload->ignore_output);
	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		g_string_append_printf(all, "%c%s", '\0', texts[i] ?: "");
	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, (gssize)all->len);
}
