// SPDX-License-Identifier: GPL-3.0-or-later
#include <string.h>

#include "common/cli.h"
#include "fields.h"
#include "report.h"

#define CHOSEN_SPEED 1000

const char *const report_headings[] = { "FUNCTION", "VERSION", ">GAIN", ">SWITCHES", "WHY", NULL };

json_t *report_read(const char *path, GError **error)
{
	json_error_t problem = { .text = "not a file" };
	g_autoptr(json_t) report = NULL;

	if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
		report = json_load_file(path, 0, &problem);
	if (!report)
		set_error(error, "a report is damaged or was still being written: %s",
			  problem.text);
	else if (field_number(report, SBO_KEY_FORMAT) != SBO_REPORT_FORMAT)
		set_error(
			error,
			"a report has format %g, and this sboctl reads %d; use the release of SBO that built the program",
			field_number(report, SBO_KEY_FORMAT), SBO_REPORT_FORMAT);
	else
		return g_steal_pointer(&report);
	return NULL;
}

bool function_was_called(const json_t *function)
{
	return !json_is_false(json_object_get(function, SBO_KEY_CALLED));
}

bool report_has_calls(const json_t *report)
{
	field_for_each(function, report, SBO_KEY_FUNCTIONS) {
		if (function_was_called(function))
			return true;
	}
	return false;
}

char *report_title(const json_t *report)
{
	return g_strdup_printf("Process %.0f, %s", field_number(report, SBO_KEY_PID),
			       field_text(report, SBO_KEY_PROGRAM));
}

char *report_summary(const json_t *report)
{
	g_autofree char *duration = format_duration(field_number(report, SBO_KEY_DURATION));

	return g_strdup_printf(
		"It ran for %s: policy %s, scoring %s; engine %s; instruction set %s", duration,
		field_text(report, SBO_KEY_POLICY), field_text(report, SBO_KEY_SCORE),
		field_text(report, SBO_KEY_ENGINE), field_text(report, SBO_KEY_ISA));
}

char *report_problem(const json_t *problem)
{
	const char *value = field_text(problem, SBO_KEY_VALUE);

	return g_strdup_printf("%s%s%s: %s", field_text(problem, SBO_KEY_SETTING),
			       *value ? "=" : "", value, field_text(problem, SBO_KEY_PROBLEM));
}

static const char *explain_reason(const char *reason)
{
	static const char *const names[] = { SBO_REASON_NAMES };
	static const char *const phrases[G_N_ELEMENTS(names)] = {
		[SBO_REASON_TRAINED] = "training chose it",
		[SBO_REASON_PRIOR] = "the first guess for this CPU, unbeaten",
		[SBO_REASON_INHERITED] = "another thread found it best",
		[SBO_REASON_FASTER] = "it won a trial",
		[SBO_REASON_REMEMBERED] = "it won when this scenario last held",
		[SBO_REASON_BOUND] = "the plan binds it to this scenario",
		[SBO_REASON_TRIAL] = "it was on trial when the program ended",
		[SBO_REASON_PINNED] = "it was pinned",
		[SBO_REASON_MISSING] = "the pinned version is missing or cannot run here",
		[SBO_REASON_ROTATED] = "it was the last in the rotation",
		[SBO_REASON_OFF] = "selection was off",
		[SBO_REASON_CUSTOM] = "the program's own policy chose it",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		if (!strcmp(reason, names[i]) && phrases[i])
			return phrases[i];
	}
	return reason;
}

/* The report gives speeds against the chosen version. 0 says that base was not tried. */
static double gain_over_base(const json_t *function, double speed)
{
	const json_t *base = json_array_get(json_object_get(function, SBO_KEY_VERSIONS), 0);
	double base_speed = field_number(base, SBO_KEY_SPEED);

	return base_speed > 0 ? speed / base_speed : 0;
}

static char *explain_choice(const json_t *function)
{
	GString *why = g_string_new(explain_reason(field_text(function, SBO_KEY_REASON)));
	const char *lead = "; also tried ";

	field_for_each(version, function, SBO_KEY_VERSIONS) {
		const char *name = field_text(version, SBO_KEY_NAME);
		double gain = gain_over_base(function, field_number(version, SBO_KEY_SPEED));

		if (!gain || !version_index || !strcmp(name, field_text(function, SBO_KEY_VERSION)))
			continue;
		g_string_append_printf(why, "%s%s %.2fx", lead, name, gain);
		lead = ", ";
	}
	field_for_each(version, function, SBO_KEY_VERSIONS) {
		if (!field_flag(version, SBO_KEY_USABLE))
			g_string_append_printf(why, "; %s cannot run here",
					       field_text(version, SBO_KEY_NAME));
	}
	return g_string_free(why, FALSE);
}

char **report_row(const json_t *function)
{
	double gain = gain_over_base(function, CHOSEN_SPEED);
	char **cells = g_new0(char *, G_N_ELEMENTS(report_headings)), **cell = cells;

	*cell++ = g_strdup(field_text(function, SBO_KEY_NAME));
	*cell++ = g_strdup(field_text(function, SBO_KEY_VERSION));
	*cell++ = gain ? g_strdup_printf("%.2fx", gain) : g_strdup("-");
	*cell++ = g_strdup_printf("%.0f", field_number(function, SBO_KEY_SWITCHES));
	*cell = explain_choice(function);
	return cells;
}

static void print_functions(const json_t *report, FILE *out)
{
	struct libscols_table *table = table_new_from(report_headings);
	size_t nr_idle = 0;

	field_for_each(function, report, SBO_KEY_FUNCTIONS) {
		g_auto(GStrv) cells = report_row(function);
		struct libscols_line *row;

		if (!function_was_called(function)) {
			nr_idle++;
			continue;
		}
		row = table_row(table);
		for (char **cell = cells; *cell; cell++)
			table_cell(row, "%s", *cell);
	}
	table_print(table, out);
	if (nr_idle)
		fprintf(out, "Versioned but never called: %zu\n", nr_idle);
}

void report_print(const json_t *report, FILE *out)
{
	g_autofree char *summary = report_summary(report);
	g_autofree char *title = report_title(report), *safe = safe_text(title);

	fprintf(out, "\n%s%s%s\n", colour_code(out, COLOUR_BOLD), safe,
		colour_code(out, COLOUR_RESET));
	print_safe(out, "%s\n", summary);
	if (report_has_calls(report))
		print_functions(report, out);
	else
		fputs("It called no versioned function.\n", out);
	field_for_each(problem, report, SBO_KEY_PROBLEMS) {
		g_autofree char *text = report_problem(problem);

		print_safe(out, "Not honoured: %s\n", text);
	}
}
