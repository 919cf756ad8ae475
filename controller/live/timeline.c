// SPDX-License-Identifier: GPL-3.0-or-later
#include <string.h>

#include <sbo/record.h>

#include "common/chart.h"
#include "common/html.h"
#include "fields.h"
#include "report.h"
#include "timeline.h"

#define MAX_LANES 24

/**
 * struct lane - one thread's choices for a function, or that thread's scenarios
 * @name: its label
 * @thread: the thread's id
 * @function: from the report; NULL in a lane of scenarios
 * @spans: struct chart_span
 * @points: struct chart_point, the speed of the version that is chosen
 * @early_samples: by version, samples from before the first choice that the report kept
 * @busy_ns: the time in its samples
 */
struct lane {
	const char *name;
	double thread;
	const json_t *function;
	GArray *spans;
	GArray *points;
	unsigned int early_samples[SBO_MAX_VERSIONS];
	double busy_ns;
};

struct timeline {
	GHashTable *functions;
	GHashTable *lanes;
	GStringChunk *strings;
	double end;
};

static void lane_free(gpointer data)
{
	struct lane *lane = data;

	g_array_unref(lane->spans);
	g_array_unref(lane->points);
	g_free(lane);
}

static const char *keep(struct timeline *timeline, char *text)
{
	const char *kept = g_string_chunk_insert_const(timeline->strings, text);

	g_free(text);
	return kept;
}

static gpointer id_of(const json_t *object, const char *key)
{
	return GSIZE_TO_POINTER(json_integer_value(json_object_get(object, key)));
}

static struct lane *find_lane(struct timeline *timeline, double thread, const json_t *function)
{
	g_autofree char *key = g_strdup_printf(
		"%.0f %.0f", function ? field_number(function, SBO_KEY_ID) : -1, thread);
	struct lane *lane = g_hash_table_lookup(timeline->lanes, key);

	if (lane)
		return lane;
	lane = g_new0(struct lane, 1);
	lane->name = keep(timeline, g_strdup_printf("%s, thread %.0f",
						    function ? field_text(function, SBO_KEY_NAME) :
							       "Scenarios",
						    thread));
	lane->thread = thread;
	lane->function = function;
	lane->spans = g_array_new(FALSE, FALSE, sizeof(struct chart_span));
	lane->points = g_array_new(FALSE, FALSE, sizeof(struct chart_point));
	g_hash_table_insert(timeline->lanes, g_steal_pointer(&key), lane);
	return lane;
}

static struct chart_span *last_span(const struct lane *lane)
{
	return lane->spans->len ?
		       &g_array_index(lane->spans, struct chart_span, lane->spans->len - 1) :
		       NULL;
}

static void start_span(struct lane *lane, double start, double end, const char *name)
{
	struct chart_span *last = last_span(lane), span = { start, MAX(start, end), name };

	if (last && !strcmp(last->name, name))
		return;
	if (last)
		last->end = MAX(last->start, start);
	g_array_append_val(lane->spans, span);
}

static const char *version_name(const struct lane *lane, size_t index)
{
	return field_text(json_array_get(json_object_get(lane->function, SBO_KEY_VERSIONS), index),
			  SBO_KEY_NAME);
}

static void add_speed(struct lane *lane, const json_t *event, double time, size_t version)
{
	double ns = field_number(event, SBO_KEY_TIME);
	const struct chart_span *chosen = last_span(lane);
	struct chart_point point = { time, 0 };

	if (ns < 1)
		return;
	lane->busy_ns += ns;
	if (!chosen)
		lane->early_samples[version]++;
	/* Trials last microseconds, and would look like swings in the program's speed. */
	else if (strcmp(chosen->name, version_name(lane, version)))
		return;
	point.value = field_number(event, SBO_KEY_WORK) * 1000 / ns;
	g_array_append_val(lane->points, point);
}

static void add_event(struct timeline *timeline, const json_t *event)
{
	size_t version = json_integer_value(json_object_get(event, SBO_KEY_VERSION));
	double time = MAX(field_number(event, SBO_KEY_AT), 0) / 1e9;
	double thread = field_number(event, SBO_KEY_THREAD);
	const char *type = field_text(event, SBO_KEY_TYPE);
	const json_t *function;
	struct lane *lane;

	if (!strcmp(type, SBO_EVENT_SCENARIO)) {
		const char *names = keep(timeline, field_join(event, SBO_KEY_SCENARIOS, " + "));

		start_span(find_lane(timeline, thread, NULL), time, timeline->end,
			   *names ? names : "no scenario");
		return;
	}
	function = g_hash_table_lookup(timeline->functions, id_of(event, SBO_KEY_FUNCTION));
	if (version >= MIN(field_length(function, SBO_KEY_VERSIONS), SBO_MAX_VERSIONS))
		return;
	lane = find_lane(timeline, thread, function);
	if (!strcmp(type, SBO_EVENT_CHOICE))
		start_span(lane, time, timeline->end, version_name(lane, version));
	else if (!strcmp(type, SBO_EVENT_SPEED))
		add_speed(lane, event, time, version);
}

/* In a long run the first choice falls off the report's ring, but the samples show it. */
static void recover_first_choice(struct lane *lane, double end)
{
	struct chart_span span;
	size_t most = 0;

	for (size_t i = 1; i < SBO_MAX_VERSIONS; i++) {
		if (lane->early_samples[i] > lane->early_samples[most])
			most = i;
	}
	if (!lane->early_samples[most])
		return;
	span.start = g_array_index(lane->points, struct chart_point, 0).time;
	span.end = lane->spans->len ? g_array_index(lane->spans, struct chart_span, 0).start : end;
	span.name = version_name(lane, most);
	if (span.start < span.end)
		g_array_prepend_val(lane->spans, span);
}

/* Each thread's scenarios, then its functions, the busiest first. */
static gint reading_order(gconstpointer left, gconstpointer right)
{
	const struct lane *a = left, *b = right;

	if (a->thread != b->thread)
		return a->thread < b->thread ? -1 : 1;
	if (!a->function || !b->function)
		return a->function ? 1 : -1;
	if (a->busy_ns != b->busy_ns)
		return a->busy_ns > b->busy_ns ? -1 : 1;
	return strcmp(a->name, b->name);
}

static void draw_lanes(GString *page, struct timeline *timeline)
{
	g_autoptr(GList) sorted =
		g_list_sort(g_hash_table_get_values(timeline->lanes), reading_order);
	struct chart_lane lanes[MAX_LANES];
	struct timeline_chart chart = { "Versions, scenarios and speed", lanes, 0 };

	for (GList *link = sorted; link && chart.nr_lanes < MAX_LANES; link = link->next) {
		struct lane *lane = link->data;

		recover_first_choice(lane, timeline->end);
		lanes[chart.nr_lanes++] = (struct chart_lane){
			.name = lane->name,
			.spans = (const struct chart_span *)lane->spans->data,
			.nr_spans = lane->spans->len,
			.points = (const struct chart_point *)lane->points->data,
			.nr_points = lane->points->len,
			.unit = "work/us",
		};
	}
	if (chart.nr_lanes)
		chart_timeline(page, &chart);
	if (g_hash_table_size(timeline->lanes) > MAX_LANES)
		html_element(page, "p class=note", "Only the first %d of %u lanes are drawn.",
			     MAX_LANES, g_hash_table_size(timeline->lanes));
}

static void append_chart(GString *page, const json_t *report)
{
	g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) lanes =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, lane_free);
	g_autoptr(GStringChunk) strings = g_string_chunk_new(BUFSIZ);
	struct timeline timeline = { functions, lanes, strings,
				     field_number(report, SBO_KEY_DURATION) / 1e9 };

	field_for_each(function, report, SBO_KEY_FUNCTIONS)
		g_hash_table_insert(functions, id_of(function, SBO_KEY_ID), function);
	field_for_each(event, report, SBO_KEY_EVENTS)
		add_event(&timeline, event);
	draw_lanes(page, &timeline);
}

static void append_table(GString *page, const json_t *report)
{
	html_table_begin(page, report_headings);
	field_for_each(function, report, SBO_KEY_FUNCTIONS) {
		g_auto(GStrv) cells = report_row(function);

		if (function_was_called(function))
			html_table_row(page, report_headings, (const char *const *)cells);
	}
	html_table_end(page);
}

void timeline_append(GString *page, const json_t *report)
{
	g_autofree char *title = report_title(report), *summary = report_summary(report);

	html_element(page, "h2", "%s", title);
	html_element(page, "p", "%s", summary);
	append_chart(page, report);
	if (field_number(report, SBO_KEY_EVENTS_DROPPED))
		html_element(
			page, "p class=note",
			"The start of the run is missing: the report keeps its last %d events, and dropped %.0f.",
			SBO_REPORT_MAX_EVENTS, field_number(report, SBO_KEY_EVENTS_DROPPED));
	if (!strcmp(field_text(report, SBO_KEY_ENGINE), "self"))
		html_element(page, "p class=note",
			     "There are no scenarios, because no thread was attached to sbo.ko.");
	append_table(page, report);
	field_for_each(problem, report, SBO_KEY_PROBLEMS) {
		g_autofree char *text = report_problem(problem);

		html_element(page, "p class=note", "Not honoured: %s", text);
	}
}
