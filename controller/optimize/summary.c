// SPDX-License-Identifier: GPL-3.0-or-later
/* What sboctl optimize tells the user. */
#include "common/output.h"
#include "common/progress.h"
#include "session.h"

/* The plan has the rest. */
#define MAX_FUNCTION_ROWS 12
#define MAX_NAME_COLUMNS 40
/* A function without versions is shown only if it takes this much of the run. */
#define SHOWN_ALONE_SHARE 0.02
/* Shorter runs are mostly the start of a process. */
#define SHORT_RUN_SECONDS 0.02

static void print_trial(const struct session *session, const struct unit *unit,
			const struct candidate *candidate)
{
	const struct input_groups *inputs = &session->training.inputs;
	g_autofree char *name = recipe_name(session->book, &candidate->recipe);
	struct saving saving =
		compare_since(unit, candidate, unit_base(unit), &inputs->all, session->nr_rounds);

	print_safe(stderr, "  %c %-44s %7zu bytes, saves %6.2f%% +- %.2f",
		   candidate == unit->best ? '*' : ' ', name, candidate->bytes, 100 * saving.mean,
		   100 * saving.error);
	for (unsigned int group = 0; group < inputs->nr_groups; group++) {
		saving = compare_since(unit, candidate, unit_base(unit), &inputs->groups[group],
				       session->nr_rounds);
		fprintf(stderr, "%s%6.2f%%", group ? " " : "; by group ", 100 * saving.mean);
	}
	fputc('\n', stderr);
}

void print_round(const struct session *session)
{
	const struct entry *entry;
	const struct unit *unit;

	progress_end();
	for_each_item(unit, session->units) {
		print_safe(stderr, "%s: %.2f%% of the run, %s, %u callees, %u instructions\n",
			   unit->name, 100 * unit->share,
			   unit->alone ?: (unit->fixed ? "fixed" : "timed"), unit->callees->len,
			   unit->size);
		for_each_item(entry, unit->lineup)
			print_trial(session, unit, entry->candidate);
	}
}

/* From 1; 0 if the inputs are all of one kind. */
static unsigned int group_of(const struct input_groups *inputs, unsigned int input)
{
	for (unsigned int group = 0; group < inputs->nr_groups; group++)
		for (unsigned int i = 0; i < inputs->groups[group].len; i++)
			if (inputs->groups[group].inputs[i] == input)
				return group + 1;
	return 0;
}

static double growth_percent(const struct session *session)
{
	if (session->why_plain || !session->terms.text_bytes)
		return 0;
	return 100.0 * (double)session->final_bytes / (double)session->terms.text_bytes - 100;
}

static json_t *describe_ratio(const struct session *session, const struct ratio *ratio)
{
	if (session->why_plain)
		return json_null();
	return json_pack("{so so}", "value", json_number(ratio->value), "error",
			 json_number(ratio->error));
}

static json_t *describe_inputs(const struct session *session)
{
	const struct input_groups *inputs = &session->training.inputs;
	json_t *list = json_array();

	for (unsigned int i = 0; i < inputs->all.len; i++) {
		json_t *speedup = session->why_plain ?
					  json_null() :
					  describe_ratio(session, &session->verdict.speedups[i]);

		json_array_append_new(list,
				      json_pack("{so si sf so}", "name",
						json_text(session->baselines[i].input), "group",
						group_of(inputs, i) ?: 1, "plain_seconds",
						session->costs.runs[i], "speedup", speedup));
	}
	return list;
}

static json_t *describe_unit(const struct session *session, const struct unit *unit)
{
	json_t *versions = json_array();
	const struct entry *entry;

	for_each_item(entry, unit->lineup)
		json_array_append_new(
			versions, json_pack("{ss so sI sb}", "name", entry->name, "gain",
					    entry->gain ? json_number(entry->gain) : json_null(),
					    "bytes", (json_int_t)entry->candidate->bytes, "starts",
					    entry->candidate == unit->start[session->book->isa]));
	return json_pack("{so so so sf sb so so}", "name", json_text(unit->name), "symbol",
			 json_text(unit->root->symbol), "file",
			 json_text(plan_file_name(unit->root->file)), "share_percent",
			 100 * unit->share, "fixed", unit->fixed, "alone", json_text(unit->alone),
			 "versions", versions);
}

static json_t *describe(const struct session *session)
{
	json_t *functions = json_array(), *drops = json_array();
	const struct dropped *dropped;
	const struct unit *unit;

	for_each_item(unit, session->units)
		json_array_append_new(functions, describe_unit(session, unit));
	for_each_item(dropped, session->dropped)
		json_array_append_new(drops, json_pack("{so ss so so}", "function",
						       json_text(dropped->unit->name), "version",
						       dropped->version, "input",
						       json_text(dropped->input), "problem",
						       json_text(dropped->problem)));
	return json_pack("{ss so so so so so so sf si si sf}", "plan", PLAN_NAME, "plain_because",
			 json_text(session->why_plain), "speedup",
			 describe_ratio(session, &session->verdict.speedup), "control",
			 describe_ratio(session, &session->verdict.control), "inputs",
			 describe_inputs(session), "functions", functions, "dropped", drops,
			 "growth_percent", growth_percent(session), "builds", session->nr_builds,
			 "rounds", session->nr_rounds, "seconds", session_seconds(session));
}

static char *list_versions(const struct unit *unit)
{
	GString *text = g_string_new(NULL);
	const struct entry *entry;

	if (!unit->lineup->len)
		g_string_printf(text, "none: %s", unit->alone);
	for_each_item(entry, unit->lineup) {
		g_string_append_printf(text, "%s%s", text->len ? ", " : "", entry->name);
		if (entry->gain)
			g_string_append_printf(text, " %.2fx", entry->gain);
	}
	return g_string_free(text, false);
}

static void print_functions(const struct session *session)
{
	g_autoptr(GPtrArray) shown = g_ptr_array_new();
	struct libscols_table *table;
	struct unit *unit;

	for_each_item(unit, session->units)
		if (unit->lineup->len || unit->share >= SHOWN_ALONE_SHARE)
			g_ptr_array_add(shown, unit);
	if (!shown->len)
		return;
	sort_units(shown);
	table = table_new("FUNCTION", ">TIME", "VERSIONS", NULL);
	for (unsigned int i = 0; i < MIN(shown->len, MAX_FUNCTION_ROWS); i++) {
		struct libscols_line *row = table_row(table);

		unit = shown->pdata[i];
		table_cell(row, "%.*s%s", MAX_NAME_COLUMNS, unit->name,
			   strlen(unit->name) > MAX_NAME_COLUMNS ? "..." : "");
		table_cell(row, "%.1f%%", 100 * unit->share);
		table_cell_take(row, list_versions(unit));
	}
	putchar('\n');
	table_print(table, stdout);
	if (shown->len > MAX_FUNCTION_ROWS)
		printf("and %u more\n", shown->len - MAX_FUNCTION_ROWS);
}

static void print_inputs(const struct session *session)
{
	const struct input_groups *inputs = &session->training.inputs;
	struct libscols_table *table = table_new("INPUT", ">GROUP", ">PLAIN", ">SPEEDUP", NULL);

	for (unsigned int i = 0; i < inputs->all.len; i++) {
		struct libscols_line *row = table_row(table);
		struct ratio speedup = session->verdict.speedups[i];

		table_cell(row, "%s", session->baselines[i].input);
		table_cell(row, "%u", group_of(inputs, i) ?: 1);
		table_cell_take(row, format_duration(session->costs.runs[i] * 1e9));
		table_cell(row, "%.3fx +- %.3f", speedup.value, speedup.error);
	}
	putchar('\n');
	table_print(table, stdout);
}

/* One fault usually shows in many versions of a function, so each function gets one warning. */
static void warn_of_drops(const struct session *session)
{
	const struct dropped *dropped;
	const struct unit *unit;

	for_each_item(unit, session->units) {
		g_autoptr(GString) versions = g_string_new(NULL);
		const struct dropped *first = NULL;

		for_each_item(dropped, session->dropped) {
			if (dropped->unit != unit)
				continue;
			g_string_append_printf(versions, "%s%s", first ? ", " : "",
					       dropped->version);
			first = first ?: dropped;
		}
		if (first)
			cli_warn("dropped %s of %s, because %s", versions->str, unit->name,
				 first->problem);
	}
	if (session->dropped->len)
		cli_warn("a result that changes with optimisation points to undefined behaviour; "
			 "look for it with -fsanitize=address,undefined");
}

static void print_verdict(const struct session *session)
{
	const struct verdict *verdict = &session->verdict;
	g_autofree char *plan = g_canonicalize_filename(PLAN_NAME, NULL);
	g_autofree char *quoted = g_shell_quote(plan);

	printf("\n%sSpeedup: %.3fx +- %.3f%s over the plain build, with %s and %.0f%% more code.\n",
	       colour_code(stdout, COLOUR_BOLD), verdict->speedup.value, verdict->speedup.error,
	       colour_code(stdout, COLOUR_RESET),
	       session->options->workload.ignore_output ? "output unchecked" : "the same output",
	       growth_percent(session));
	printf("That is on the training inputs. The plain build against itself gave %.3fx +- %.3f.\n",
	       verdict->control.value, verdict->control.error);
	printf("The optimised build is in place. To repeat it, keep " PLAN_NAME
	       "%s and compile with\n",
	       g_file_test(PROFILE_NAME, G_FILE_TEST_EXISTS) ? " and " PROFILE_NAME "," : "");
	print_safe(stdout, "  sbo-cc -fmultiver_plan=%s\n", quoted);
}

static void print_text(const struct session *session)
{
	unsigned int nr_inputs = session->training.inputs.all.len;

	print_functions(session);
	if (session->why_plain) {
		printf("\nNothing gained: %s.\nThe plain build is in place, and " PLAN_NAME
		       " is empty.\n",
		       session->why_plain);
	} else {
		if (nr_inputs > 1)
			print_inputs(session);
		print_verdict(session);
	}
	if (session->costs.all_runs < SHORT_RUN_SECONDS * nr_inputs)
		puts("The runs are very short. Inputs that take 0.1 to 2 seconds show more.");
}

void print_summary(const struct session *session)
{
	progress_end();
	warn_of_drops(session);
	if (session->options->json)
		print_json(stdout, describe(session));
	else
		print_text(session);
}
