// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>

#include "common/chart.h"
#include "metrics-report.h"

/* A larger matrix is of no use to the eye. JSON and CSV always have it. */
#define MAX_TERMINAL_MATRIX 16
#define MAX_HTML_MATRIX 100

static json_t *count_json(double count)
{
	return isnan(count) ? json_null() : json_integer((json_int_t)count);
}

static json_t *consensus_json(const struct consensus *consensus)
{
	return json_pack("{sI sI sI}", "yes", (json_int_t)consensus->yes, "no",
			 (json_int_t)consensus->no, "none", (json_int_t)consensus->none);
}

static json_t *log_json(const struct metrics *metrics, size_t index)
{
	const struct log_metrics *log = &metrics->logs[index];
	json_t *row = json_array();

	for (size_t i = 0; i < metrics->nr_logs; i++)
		json_array_append_new(
			row, count_json(metrics->difference[index * metrics->nr_logs + i]));
	return json_pack("{so so so so so so so}", "name", json_text(log->log->name), "alignment",
			 json_number(log->alignment), "difference", row, "mean",
			 json_number(log->mean), "std_dev", json_number(log->deviation), "max",
			 count_json(log->maximum), "static", count_json(log->to_static));
}

static json_t *metrics_json(const struct metrics *metrics)
{
	json_t *logs = json_array(), *static_log = NULL;

	for (size_t i = 0; i < metrics->nr_logs; i++)
		json_array_append_new(logs, log_json(metrics, i));
	if (metrics->static_log)
		static_log = json_pack("{so so}", "name", json_text(metrics->static_log->name),
				       "alignment", json_number(metrics->static_alignment));
	return json_pack("{so so? sI s{so so}}", "logs", logs, "static", static_log, "choices",
			 (json_int_t)metrics->nr_choices, "consensus", "full",
			 consensus_json(&metrics->full), "fdo", consensus_json(&metrics->fdo));
}

json_t *comparison_json(const struct comparison *comparison)
{
	json_t *json = metrics_json(comparison->all), *groups = json_array();

	for (unsigned int i = 0; i < comparison->nr_groups; i++)
		json_array_append_new(groups, json_array());
	for (unsigned int i = 0; i < comparison->all->nr_logs; i++)
		json_array_append_new(json_array_get(groups, comparison->group_of[i]),
				      json_text(comparison->all->logs[i].log->name));
	json_object_set_new(json, "groups", groups);
	json_object_set_new(json, "cut",
			    comparison->low ? json_pack("{sf so so}", "value", comparison->cut,
							"low", metrics_json(comparison->low),
							"high", metrics_json(comparison->high)) :
					      json_null());
	return json;
}

static void write_logs(struct document *document, const struct metrics *metrics, bool with_matrix)
{
	size_t n = metrics->nr_logs;

	document_columns(document, "Log", ">Mean", ">Std dev", ">Max", ">Static", ">Alignment (%)",
			 NULL);
	for (size_t i = 0; with_matrix && i < n; i++) {
		g_autofree char *heading =
			document->format == DOCUMENT_CSV ?
				g_strconcat(">", metrics->logs[i].log->name, NULL) :
				g_strdup_printf(">To #%zu", i + 1);

		document_columns(document, heading, NULL);
	}
	for (size_t i = 0; i < n; i++) {
		const struct log_metrics *log = &metrics->logs[i];

		if (with_matrix && document->format != DOCUMENT_CSV)
			document_cell(document, "#%zu %s", i + 1, log->log->name);
		else
			document_cell(document, "%s", log->log->name);
		document_number(document, 2, log->mean);
		document_number(document, 2, log->deviation);
		document_number(document, 0, log->maximum);
		document_number(document, 0, log->to_static);
		document_number(document, 2, log->alignment);
		for (size_t j = 0; with_matrix && j < n; j++)
			document_number(document, 0, metrics->difference[i * n + j]);
	}
	document_table_end(document);
}

static void write_consensus(struct document *document, const struct metrics *metrics)
{
	document_paragraph(
		document, "note",
		"%zu choices. Yes consensus: %zu Full, %zu FDO. No consensus: %zu Full, %zu FDO. Without consensus: %zu Full, %zu FDO.",
		metrics->nr_choices, metrics->full.yes, metrics->fdo.yes, metrics->full.no,
		metrics->fdo.no, metrics->full.none, metrics->fdo.none);
}

static void draw_matrix(struct document *document, const struct metrics *metrics)
{
	g_autofree const char **names = g_new(const char *, metrics->nr_logs);

	for (unsigned int i = 0; i < metrics->nr_logs; i++)
		names[i] = metrics->logs[i].log->name;
	chart_heat_map(document->text, &(struct heat_map){
					       .title = "Choices decided differently",
					       .rows = names,
					       .nr_rows = metrics->nr_logs,
					       .columns = names,
					       .nr_columns = metrics->nr_logs,
					       .values = metrics->difference,
				       });
}

static void write_side(struct document *document, const struct metrics *side, const char *name,
		       const char *relation, double cut)
{
	document_heading(document, 2, "%s cut group: alignment %s %.2f%%", name, relation, cut);
	if (!side->nr_logs) {
		document_paragraph(document, "note", "No log is in it.");
		return;
	}
	write_logs(document, side, false);
	write_consensus(document, side);
}

void groups_write(struct document *document, const struct comparison *comparison)
{
	for (unsigned int group = 0; group < comparison->nr_groups; group++) {
		g_autoptr(GString) members = g_string_new(NULL);

		for (unsigned int i = 0; i < comparison->all->nr_logs; i++)
			if (comparison->group_of[i] == group)
				g_string_append_printf(members, "%s%s", members->len ? ", " : "",
						       comparison->all->logs[i].log->name);
		document_paragraph(document, "group", "Group %u: %s", group + 1, members->str);
	}
}

void comparison_write(struct document *document, const struct comparison *comparison)
{
	const struct metrics *all = comparison->all;

	if (document->format == DOCUMENT_CSV) {
		write_logs(document, all, true);
		return;
	}
	if (document->format == DOCUMENT_HTML && all->nr_logs <= MAX_HTML_MATRIX)
		draw_matrix(document, all);
	write_logs(document, all,
		   document->format == DOCUMENT_TERMINAL && all->nr_logs <= MAX_TERMINAL_MATRIX);
	write_consensus(document, all);
	if (comparison->low) {
		write_side(document, comparison->low, "Low", "up to", comparison->cut);
		write_side(document, comparison->high, "High", "above", comparison->cut);
	}
}
