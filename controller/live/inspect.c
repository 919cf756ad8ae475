// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl inspect: what a file's function records say. */
#include "commands.h"
#include "common/cli.h"
#include "fields.h"
#include "growth.h"

static json_t *record_text(const struct sbo_record *record, uint32_t offset)
{
	return json_text(sbo_record_string(record, offset));
}

static json_t *size_if_known(const struct growth *growth, uint64_t bytes)
{
	return growth->has_symbols ? json_integer((json_int_t)bytes) : json_null();
}

static json_t *ratio_if_measured(uint32_t value, double unit)
{
	return value ? json_real(value / unit) : json_null();
}

static json_t *describe_version(const struct records *records, const struct sbo_record *record,
				uint32_t index, json_t *bytes)
{
	const struct sbo_record_version *version = &record->versions[index];
	g_auto(GStrv) names = g_strsplit(sbo_record_string(record, version->scenarios), " ", -1);
	json_t *scenarios = json_array(), *starts_on = json_array();

	for (char **name = names; *name; name++)
		json_array_append_new(scenarios, json_text(*name));
	for (int level = 0; level < SBO_NR_ISA_LEVELS; level++) {
		if (record->start[level] == index)
			json_array_append_new(starts_on, json_string(records->isa_names[level]));
	}
	return json_pack("{s:o, s:o, s:s, s:o, s:o, s:o, s:o}", "name",
			 record_text(record, version->name), "recipe",
			 record_text(record, version->recipe), "isa",
			 records->isa_names[version->isa], "gain",
			 ratio_if_measured(version->gain_permille, 1e3), "bytes", bytes,
			 "scenarios", scenarios, "starts_on", starts_on);
}

static json_t *describe_function(const struct records *records, const struct growth *growth,
				 guint index)
{
	const struct sbo_record *record = records->list->pdata[index];
	json_t *versions = json_array();

	for (uint32_t i = 0; i < record->nr_versions; i++) {
		json_t *bytes = size_if_known(growth, growth->versions[index][i]);

		json_array_append_new(versions, describe_version(records, record, i, bytes));
	}
	return json_pack(
		"{s:o, s:o, s:o, s:o, s:s, s:b, s:b, s:o, s:o}", "name",
		record_text(record, record->name), "symbol", record_text(record, record->symbol),
		"file", record_text(record, record->file), "share_percent",
		ratio_if_measured(record->share_ppm, 1e4), "scheme",
		record->flags & SBO_RECORD_ALTERNATE ? "alternate" : "n-version", "fixed",
		record->flags & SBO_RECORD_FIXED, "trained", record->flags & SBO_RECORD_TRAINED,
		"note", record_text(record, record->note), "versions", versions);
}

static gint hottest_first(gconstpointer left, gconstpointer right)
{
	const struct sbo_record *const *a = left, *const *b = right;

	return ((*a)->share_ppm < (*b)->share_ppm) - ((*a)->share_ppm > (*b)->share_ppm);
}

static json_t *describe_file(const char *path, const struct records *records)
{
	json_t *functions = json_array(), *percent = json_null();
	struct growth growth;
	json_t *file;

	g_ptr_array_sort(records->list, hottest_first);
	growth_measure(&growth, records);
	for (guint i = 0; i < records->list->len; i++)
		json_array_append_new(functions, describe_function(records, &growth, i));
	if (growth.has_symbols && growth.text > growth.added)
		percent = json_real(100.0 * (double)growth.added /
				    (double)(growth.text - growth.added));

	file = json_pack("{s:o, s:I, s:o, s:o, s:o, s:i, s:o}", "file", json_text(path),
			 "text_bytes", (json_int_t)growth.text, "added_bytes",
			 size_if_known(&growth, growth.added), "shared_callee_bytes",
			 size_if_known(&growth, growth.shared), "growth_percent", percent,
			 "unreadable_records", records->nr_foreign, "functions", functions);
	growth_free(&growth);
	return file;
}

static void cell_if_known(struct libscols_line *row, const json_t *object, const char *key,
			  int decimals, const char *unit)
{
	if (field_has_number(object, key))
		table_cell(row, "%.*f%s", decimals, field_number(object, key), unit);
	else
		table_cell(row, "-");
}

static void add_rows(struct libscols_table *table, const json_t *function)
{
	bool first = true;

	field_for_each(version, function, "versions") {
		struct libscols_line *row = table_row(table);

		table_cell(row, "%s", first ? field_text(function, "name") : "");
		if (first)
			cell_if_known(row, function, "share_percent", 1, "%");
		else
			table_cell(row, " ");
		table_cell(row, "%s", field_text(version, "name"));
		table_cell(row, "%s", field_text(version, "isa"));
		cell_if_known(row, version, "gain", 2, "x");
		cell_if_known(row, version, "bytes", 0, "");
		table_cell_take(row, field_join(version, "starts_on", ","));
		table_cell(row, "%s", field_text(version, "recipe"));
		first = false;
	}
}

static void print_remark(const json_t *function, const char *lead, const char *remark)
{
	g_autofree char *line = g_strdup_printf("%s (%s): %s%s", field_text(function, "name"),
						field_text(function, "file"), lead, remark);
	g_autofree char *safe = safe_text(line);

	puts(safe);
}

static void print_remarks(const json_t *function)
{
	const char *note = field_text(function, "note");

	if (!field_length(function, "versions"))
		print_remark(function, "left alone: ", note);
	else if (*note)
		print_remark(function, "", note);
	if (field_flag(function, "fixed"))
		print_remark(
			function, "",
			"its calls are too short to time, so it stays on the version it starts with");
	field_for_each(version, function, "versions") {
		g_autofree char *scenarios = field_join(version, "scenarios", ", ");
		g_autofree char *lead =
			g_strconcat(field_text(version, "name"), " is bound to ", NULL);

		if (*scenarios)
			print_remark(function, lead, scenarios);
	}
}

static void print_growth(const json_t *file)
{
	if (!field_has_number(file, "added_bytes")) {
		puts("Code growth is unknown, because the file is stripped. Inspect it before stripping.");
		return;
	}
	printf("Versions and trampolines add %.0f bytes: %.1f%% more code, %.0f bytes in all.\n",
	       field_number(file, "added_bytes"), field_number(file, "growth_percent"),
	       field_number(file, "text_bytes"));
	if (field_number(file, "shared_callee_bytes"))
		printf("Of those, %.0f bytes are copies of callees that the table does not show.\n",
		       field_number(file, "shared_callee_bytes"));
}

static void print_file(const json_t *file)
{
	size_t nr_functions = field_length(file, "functions"), nr_versioned = 0;
	struct libscols_table *table;

	if (field_number(file, "unreadable_records"))
		cli_warn(
			"%.0f functions were built by another release of SBO; use that release's sboctl",
			field_number(file, "unreadable_records"));
	if (!nr_functions) {
		print_safe(stdout,
			   "%s has no versioned functions. 'sboctl optimize' builds them. If they\n"
			   "are in a shared library, inspect the library.\n",
			   field_text(file, "file"));
		return;
	}

	field_for_each(function, file, "functions")
		nr_versioned += !!field_length(function, "versions");
	print_safe(stdout, "%s: %zu versioned, %zu left alone\n\n", field_text(file, "file"),
		   nr_versioned, nr_functions - nr_versioned);
	if (nr_versioned) {
		table = table_new("FUNCTION", ">TIME", "VERSION", "NEEDS", ">GAIN", ">BYTES",
				  "STARTS ON", "RECIPE", NULL);
		field_for_each(function, file, "functions")
			add_rows(table, function);
		table_print(table, stdout);
		putchar('\n');
	}
	field_for_each(function, file, "functions")
		print_remarks(function);
	if (nr_versioned)
		print_growth(file);
}

int cmd_inspect(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.arguments = "FILE",
		.summary =
			"Show the versions in a program, library or object, what each gained in\n"
			"training, why any function was left alone, and how much the code grew.",
		.examples = "  sboctl inspect ./prog\n"
			    "  sboctl inspect --json libfoo.so\n",
	};
	gboolean json = FALSE;
	const GOptionEntry options[] = { CLI_JSON(&json), {} };
	g_auto(GStrv) files = cli_parse(&help, options, argv);
	g_autoptr(GError) error = NULL;
	struct records *records;

	if (g_strv_length(files) != 1)
		return cli_usage_error("name one file to inspect");
	records = records_read(files[0], &error);
	if (!records)
		return cli_fail("%s", error->message);
	print_facts(describe_file(files[0], records), json, print_file);
	records_free(records);
	return EXIT_SUCCESS;
}
