// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl run: run a program, then say what it chose and why. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include <sbo/parse.h>

#include "child.h"
#include "commands.h"
#include "common/cli.h"
#include "common/files.h"
#include "common/html.h"
#include "environment.h"
#include "fields.h"
#include "report.h"
#include "timeline.h"

/* A build or a test suite may start thousands. */
#define MAX_SHOWN_PROCESSES 20
#define SOME_PROCESSES "These are the %d longest-lived of %zu processes; --json has them all."
/* As a shell reports them. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

struct destinations {
	char *html;
	char *output;
	gboolean json;
};

/**
 * struct outcome - how a run went
 * @command: the program and its arguments
 * @wait_status: as waitpid() gives it
 * @reports: those to show: the longest-lived first, the idle last
 * @nr_reports: how many were written
 */
struct outcome {
	char **command;
	int wait_status;
	json_t *reports;
	size_t nr_reports;
};

/* In place, unlike file_replace(), because the path may be a pipe or /dev/stdout. */
static bool write_in_place(const char *path, const char *text, GError **error)
{
	FILE *file = fopen(path, "we");
	bool written = file && fputs(text, file) >= 0;

	return (file && !fclose(file) && written) || file_error(error, "write", path);
}

/* SBO_REPORT had to point at sboctl's folder, so the user's own setting is honoured here. */
static void forward_report(const char *path, const json_t *report)
{
	const char *pattern = g_getenv(SBO_ENV_REPORT);
	g_autofree char *target = NULL, *contents = NULL;
	g_autoptr(GError) error = NULL;

	if (!pattern || !*pattern)
		return;
	target = report_path(pattern,
			     (long)json_integer_value(json_object_get(report, SBO_KEY_PID)));
	if (!g_file_get_contents(path, &contents, NULL, &error) ||
	    !write_in_place(target, contents, &error))
		cli_warn("%s=%s: %s", SBO_ENV_REPORT, pattern, error->message);
}

static double rank(const json_t *report)
{
	return report_has_calls(report) ? field_number(report, SBO_KEY_DURATION) : -1;
}

static void insert_by_rank(json_t *reports, json_t *report)
{
	size_t low = 0, high = json_array_size(reports);

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (rank(json_array_get(reports, middle)) < rank(report))
			high = middle;
		else
			low = middle + 1;
	}
	json_array_insert(reports, low, report);
}

static void collect_reports(struct outcome *outcome, const char *folder, bool keep_all)
{
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
	const char *name;

	while (entries && (name = g_dir_read_name(entries))) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		g_autoptr(GError) error = NULL;
		g_autoptr(json_t) report = report_read(path, &error);

		if (!report) {
			cli_warn("%s", error->message);
			continue;
		}
		outcome->nr_reports++;
		forward_report(path, report);
		insert_by_rank(outcome->reports, report);
		if (!keep_all)
			json_array_remove(outcome->reports, MAX_SHOWN_PROCESSES);
	}
}

static void explain_silence(const struct outcome *outcome)
{
	g_auto(GStrv) problems = environment_problems();

	if (WIFSIGNALED(outcome->wait_status))
		cli_warn("there is no report, because a signal ended the program: %s",
			 strsignal(WTERMSIG(outcome->wait_status)));
	else
		cli_warn("there is no report. Either nothing that ran has versions (see 'sboctl\n"
			 "inspect'), or it is set-uid, left through _exit(), or is still running.");
	for (char **problem = problems; *problem; problem++)
		cli_warn("%s", *problem);
}

static void print_outcome(const struct outcome *outcome, bool json, FILE *out)
{
	int status = outcome->wait_status;
	json_t *report, *command;
	size_t i;

	if (!json) {
		json_array_foreach(outcome->reports, i, report)
			report_print(report, out);
		if (outcome->nr_reports > MAX_SHOWN_PROCESSES)
			fprintf(out, "\n" SOME_PROCESSES "\n", MAX_SHOWN_PROCESSES,
				outcome->nr_reports);
		return;
	}
	command = json_array();
	for (char **word = outcome->command; *word; word++)
		json_array_append_new(command, json_text(*word));
	print_json(out,
		   json_pack("{s:o, s:o?, s:o?, s:O}", "command", command, "exit_status",
			     WIFEXITED(status) ? json_integer(WEXITSTATUS(status)) : NULL, "signal",
			     WIFSIGNALED(status) ? json_integer(WTERMSIG(status)) : NULL,
			     "processes", outcome->reports));
}

static bool save_outcome(const struct outcome *outcome, const struct destinations *to,
			 GError **error)
{
	g_autofree char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	print_outcome(outcome, to->json, out);
	fclose(out);
	return write_in_place(to->output, text, error);
}

static bool save_page(const struct outcome *outcome, const char *path, GError **error)
{
	g_autofree char *title = g_strjoinv(" ", outcome->command), *text = NULL;
	GString *page = html_begin(title);

	for (size_t i = 0; i < MIN(outcome->nr_reports, MAX_SHOWN_PROCESSES); i++)
		timeline_append(page, json_array_get(outcome->reports, i));
	if (!outcome->nr_reports)
		html_element(page, "p", "No process wrote a report.");
	if (outcome->nr_reports > MAX_SHOWN_PROCESSES)
		html_element(page, "p class=note", SOME_PROCESSES, MAX_SHOWN_PROCESSES,
			     outcome->nr_reports);
	text = html_end(page);
	return write_in_place(path, text, error);
}

static int present(const struct outcome *outcome, const struct destinations *to)
{
	g_autoptr(GError) output_error = NULL, page_error = NULL;
	int status;

	if (!outcome->nr_reports)
		explain_silence(outcome);
	if (!to->output)
		print_outcome(outcome, to->json, to->json ? stdout : stderr);
	else if (!save_outcome(outcome, to, &output_error))
		cli_fail("%s", output_error->message);
	if (to->html && !save_page(outcome, to->html, &page_error))
		cli_fail("%s", page_error->message);

	status = child_mimic(outcome->wait_status);
	return !status && (output_error || page_error) ? EXIT_FAILURE : status;
}

static int run_and_report(char **command, const struct destinations *to)
{
	g_autoptr(json_t) reports = json_array();
	struct outcome outcome = { .command = command, .reports = reports };
	g_autofree char *made = NULL, *folder = NULL, *pattern = NULL;
	g_auto(GStrv) environment = NULL;
	g_autoptr(GError) error = NULL;
	int failure;

	made = g_dir_make_tmp("sboctl-run-XXXXXX", &error);
	if (!made)
		return cli_fail("no place for the reports: %s; set TMPDIR", error->message);
	/* TMPDIR may be relative, and the program may change its directory. */
	folder = g_canonicalize_filename(made, NULL);
	pattern = g_build_filename(folder, "%p.json", NULL);
	environment = g_environ_setenv(g_get_environ(), SBO_ENV_REPORT, pattern, TRUE);

	failure = child_run(command, environment, to->json && !to->output, &outcome.wait_status);
	collect_reports(&outcome, folder, to->json);
	folder_remove(folder);
	if (!failure)
		return present(&outcome, to);
	cli_fail("cannot run %s: %s", command[0], g_strerror(failure));
	return failure == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static bool set_variable(const char *name, const char *option, const char *value, GError **error)
{
	g_autofree char *problem = value ? variable_problem(name, value) : NULL;

	if (problem)
		return set_error(error, "%s '%s': %s", option, value, problem);
	if (value)
		g_setenv(name, value, TRUE);
	return true;
}

/* Before the run, which may be long. */
static bool can_write(const char *path, GError **error)
{
	g_autofree char *problem = path ? output_problem(path) : NULL;

	return !problem || set_error(error, "%s: %s", path, problem);
}

int cmd_run(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.arguments = "[--] PROGRAM [ARGUMENT...]",
		.summary = "Run a program, then show on standard error which versions each of its\n"
			   "processes chose, and why. The exit status is the program's.",
		.examples =
			"  sboctl run -- ./prog input\n"
			"  sboctl run --policy oaaao --t1 20ms --t2 200ms --html run.html -- ./prog\n",
		.options_first = true,
	};
	g_autofree char *policy = NULL, *t1 = NULL, *t2 = NULL, *isa = NULL;
	g_autofree char *html = NULL, *output = NULL;
	gboolean json = FALSE;
	const GOptionEntry options[] = {
		CLI_TEXT("policy", &policy, "POLICY",
			 "adaptive, oaaao, pin:VERSION, rotate or off"),
		CLI_TEXT("t1", &t1, "TIME", "Length of a trial, such as 500us or 20ms"),
		CLI_TEXT("t2", &t2, "TIME", "How long the winner runs before the next trial"),
		CLI_TEXT("max-isa", &isa, "LEVEL", "Use no instruction set above this, such as v3"),
		CLI_TEXT("html", &html, "FILE", "Draw the run as a timeline"),
		CLI_TEXT("output", &output, "FILE", "Write the result to this file"),
		CLI_FLAG("json", &json, "Print JSON, and the program's output on standard error"),
		{},
	};
	g_auto(GStrv) command = cli_parse(&help, options, argv);
	g_autoptr(GError) error = NULL;

	if (!command[0])
		return cli_usage_error("name a program to run");
	if (!set_variable(SBO_ENV_POLICY, "--policy", policy, &error) ||
	    !set_variable(SBO_ENV_T1, "--t1", t1, &error) ||
	    !set_variable(SBO_ENV_T2, "--t2", t2, &error) ||
	    !set_variable(SBO_ENV_MAX_ISA, "--max-isa", isa, &error))
		return cli_usage_error("%s", error->message);
	if (!can_write(html, &error) || !can_write(output, &error))
		return cli_fail("%s", error->message);
	return run_and_report(command, &(struct destinations){ html, output, json });
}
