// SPDX-License-Identifier: GPL-3.0-or-later
#include <string.h>

#include "fields.h"
#include "module.h"
#include "threads.h"

void thread_settle_scenarios(json_t *thread)
{
	field_for_each(scenario, thread, "scenarios") {
		bool active = field_flag(scenario, "active");

		json_object_set_new(scenario, "active", json_boolean(active));
		json_object_set_new(scenario, "holds",
				    active ? json_boolean(field_flag(scenario, "holds")) :
					     json_null());
	}
}

char *thread_scenarios(const json_t *thread)
{
	GString *text = g_string_new(NULL);
	size_t nr_inactive = 0;

	field_for_each(scenario, thread, "scenarios") {
		nr_inactive += !field_flag(scenario, "active");
		if (field_flag(scenario, "holds"))
			g_string_append_printf(text, "%s%s", text->len ? "," : "",
					       field_text(scenario, "name"));
	}
	if (nr_inactive && nr_inactive == field_length(thread, "scenarios"))
		g_string_append(text, "inactive");
	else if (nr_inactive)
		g_string_append_printf(text, "%s (%zu inactive)", text->len ? "" : "none",
				       nr_inactive);
	else if (!text->len)
		g_string_append(text, "none");
	return g_string_free(text, FALSE);
}

static gpointer tid_of(const json_t *thread)
{
	return GINT_TO_POINTER(json_integer_value(json_object_get(thread, "tid")));
}

/* Counts restart on each attachment and each change of the rules. */
static bool continues(const json_t *thread, const json_t *before)
{
	if (!before || field_number(thread, "time_ns") < field_number(before, "time_ns") ||
	    field_length(thread, "readings") != field_length(before, "readings"))
		return false;
	field_for_each(reading, thread, "readings") {
		const json_t *old =
			json_array_get(json_object_get(before, "readings"), reading_index);

		if (strcmp(field_text(reading, "name"), field_text(old, "name")) ||
		    field_number(reading, "value") < field_number(old, "value"))
			return false;
	}
	return true;
}

/* Rates are per second of the thread's own running time, as in the rules. */
static void add_rates(json_t *thread, const json_t *before, double interval_ns)
{
	const json_t *origin = continues(thread, before) ? before : NULL;
	double ran_ns = field_number(thread, "time_ns") - field_number(origin, "time_ns");

	json_object_set_new(thread, "cpu_percent",
			    origin ? json_number(MIN(100 * ran_ns / interval_ns, 100)) :
				     json_null());
	field_for_each(reading, thread, "readings") {
		const json_t *old =
			json_array_get(json_object_get(origin, "readings"), reading_index);
		double events = field_number(reading, "value") - field_number(old, "value");
		bool known = field_has_number(reading, "value") &&
			     (!old || field_has_number(old, "value"));

		json_object_set_new(reading, "per_second",
				    known ? json_number(events * 1e9 / ran_ns) : json_null());
	}
}

static gint by_process(gconstpointer left, gconstpointer right)
{
	const json_t *const *a = left, *const *b = right;
	double order = field_number(*a, "pid") - field_number(*b, "pid");

	return (int)(order ? order : field_number(*a, "tid") - field_number(*b, "tid"));
}

json_t *threads_sample(const json_t *previous, int pid, GError **error)
{
	g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
	g_autoptr(json_t) snapshot = module_call(SBO_CMD_GET_POLICY, NULL, error);
	g_autoptr(json_t) dump = snapshot ? module_call(SBO_CMD_GET_TASKS, NULL, error) : NULL;
	g_autoptr(GPtrArray) sorted = g_ptr_array_new();
	json_int_t now = g_get_monotonic_time() * 1000;
	json_t *threads;

	if (!dump)
		return NULL;
	field_for_each(thread, previous, "threads")
		g_hash_table_insert(earlier, tid_of(thread), thread);
	field_for_each(thread, dump, "threads") {
		if (pid && pid != field_number(thread, "pid"))
			continue;
		thread_settle_scenarios(thread);
		add_rates(thread, g_hash_table_lookup(earlier, tid_of(thread)),
			  (double)now - field_number(previous, "clock_ns"));
		g_ptr_array_add(sorted, thread);
	}

	g_ptr_array_sort(sorted, by_process);
	threads = json_array();
	for (guint i = 0; i < sorted->len; i++)
		json_array_append(threads, sorted->pdata[i]);
	json_object_set_new(snapshot, "clock_ns", json_integer(now));
	json_object_set_new(snapshot, "threads", threads);
	return g_steal_pointer(&snapshot);
}

static void print_rate(FILE *out, const json_t *reading)
{
	static const char *const prefixes[] = { "", "k", "M", "G" };
	double rate = field_number(reading, "per_second");
	size_t prefix = 0;

	print_safe(out, "  %s ", field_text(reading, "name"));
	if (!field_has_number(reading, "per_second")) {
		fputc('-', out);
		return;
	}
	for (; rate >= 999.5 && prefix + 1 < G_N_ELEMENTS(prefixes); prefix++)
		rate /= 1000;
	fprintf(out, "%.3g%s/s", rate, prefixes[prefix]);
}

static void print_choice(FILE *out, const json_t *choice)
{
	print_safe(out, "%8s%-31s %-12s ", "", field_text(choice, "name"),
		   field_text(choice, "version"));
	if (field_has_number(choice, "gain"))
		fprintf(out, "%5.2fx", field_number(choice, "gain"));
	else
		fprintf(out, "%6s", "-");
	fprintf(out, "  %.0f switches\n", field_number(choice, "switches"));
}

#define THREAD_FORMAT "%-15s %-12s %-8s %4s %s\n"

static void print_thread(FILE *out, const json_t *thread)
{
	const char *follows = field_text(thread, "follows"), *state = field_text(thread, "state");
	g_autofree char *asked = module_policy_name(thread);
	g_autofree char *scenarios = thread_scenarios(thread);
	g_autofree char *cpu = g_strdup_printf("%.0f%%", field_number(thread, "cpu_percent"));
	bool attached = !strcmp(state, "attached");

	/* The program's SBO_POLICY may overrule what the module asks for. */
	if (!*follows || !strcmp(follows, field_text(thread, "policy")))
		follows = asked;
	print_safe(out, "%7.0f %7.0f " THREAD_FORMAT, field_number(thread, "pid"),
		   field_number(thread, "tid"), field_text(thread, "command"), follows,
		   attached ? field_text(thread, "phase") : state,
		   attached && field_has_number(thread, "cpu_percent") ? cpu : "-", scenarios);
	if (attached) {
		fprintf(out, "%6s", "");
		field_for_each(reading, thread, "readings")
			print_rate(out, reading);
		fputc('\n', out);
	}
	field_for_each(choice, thread, "choices")
		print_choice(out, choice);
}

void threads_print(const json_t *snapshot, FILE *out)
{
	g_autofree char *policy = module_policy_name(snapshot);

	print_safe(out, "Policy: %s   Threads: %zu, %.0f attached\n", policy,
		   field_length(snapshot, "threads"), field_number(snapshot, "attached"));
	fprintf(out, "%7s %7s " THREAD_FORMAT, "PID", "TID", "COMMAND", "POLICY", "PHASE", "CPU",
		"SCENARIOS");
	field_for_each(thread, snapshot, "threads")
		print_thread(out, thread);
	if (!field_length(snapshot, "threads"))
		fputs("No thread is attached. One attaches after some time in versioned code,\n"
		      "if its user may open " SBO_DEVICE_PATH
		      ". Only root sees other users' threads.\n",
		      out);
}
