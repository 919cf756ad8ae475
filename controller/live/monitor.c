// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl monitor: switches and scenario changes as they happen. */
#include "commands.h"
#include "common/cli.h"
#include "fields.h"
#include "module.h"
#include "threads.h"

/**
 * struct monitor - the options, and what has been seen
 * @json: print a JSON object a line
 * @pid: the only process to show, or 0
 * @left: events to show before stopping; 0 for no limit
 * @next_seq: the number that the next event has if none is lost; 0 before the first
 */
struct monitor {
	gboolean json;
	int pid;
	int left;
	json_int_t next_seq;
};

static void print_time(const json_t *event)
{
	gint64 age = g_get_monotonic_time() - (gint64)(field_number(event, "clock_ns") / 1000);
	g_autoptr(GDateTime) now = g_date_time_new_now_local();
	g_autoptr(GDateTime) then = g_date_time_add(now, -age);
	g_autofree char *time = g_date_time_format(then, "%T.%f");

	printf("%.12s  ", time);
}

static void print_change(const json_t *event)
{
	print_time(event);
	print_safe(stdout, "%s %.0f/%.0f  ", field_text(event, "command"),
		   field_number(event, "pid"), field_number(event, "tid"));
	if (json_object_get(event, "function")) {
		print_safe(stdout, "%s runs %s", field_text(event, "function"),
			   field_text(event, "version"));
		if (field_has_number(event, "gain"))
			printf(", %.2fx base", field_number(event, "gain"));
	} else {
		g_autofree char *scenarios = thread_scenarios(event);

		print_safe(stdout, "scenarios: %s", scenarios);
	}
	putchar('\n');
}

static void print_loss(const json_t *loss)
{
	printf("%slost ", colour_code(stdout, COLOUR_YELLOW));
	if (field_has_number(loss, "count"))
		printf("%.0f ", field_number(loss, "count"));
	printf("events: %s%s\n", field_text(loss, "cause"), colour_code(stdout, COLOUR_RESET));
}

static void emit(const struct monitor *monitor, const json_t *event,
		 void (*print_text)(const json_t *event))
{
	if (monitor->json) {
		json_dumpf(event, stdout,
			   JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
		putchar('\n');
	} else {
		print_text(event);
	}
	fflush(stdout);
}

static void emit_loss(const struct monitor *monitor, json_t *count, const char *cause)
{
	g_autoptr(json_t) loss =
		json_pack("{s:s, s:o, s:s}", "type", "lost", "count", count, "cause", cause);

	emit(monitor, loss, print_loss);
}

static void on_ready(void *data G_GNUC_UNUSED)
{
	fputs("Watching for switches and scenario changes. Ctrl-C stops.\n", stderr);
}

/* How many is known only when the next event gets through, which may be never. */
static void on_overflow(void *data)
{
	emit_loss(data, json_null(), "the socket overflowed");
}

static bool on_event(enum sbo_cmd command, json_t *event, void *data)
{
	json_int_t seq = json_integer_value(json_object_get(event, "seq"));
	json_t *choice = json_array_get(json_object_get(event, "choices"), 0);
	struct monitor *monitor = data;

	if (monitor->next_seq && seq > monitor->next_seq)
		emit_loss(monitor, json_integer(seq - monitor->next_seq),
			  "they came faster than they were read");
	monitor->next_seq = MAX(monitor->next_seq, seq + 1);

	if (monitor->pid && monitor->pid != field_number(event, "pid"))
		return true;
	if (field_number(event, "lost"))
		emit_loss(monitor, json_incref(json_object_get(event, "lost")),
			  "a thread changed faster than the module passes on");

	if (command == SBO_CMD_SWITCH_EVENT) {
		json_object_set_new(event, "type", json_string("switch"));
		json_object_set(event, "function", json_object_get(choice, "name"));
		json_object_update(event, choice);
		json_object_del(event, "name");
		json_object_del(event, "choices");
	} else {
		json_object_set_new(event, "type", json_string("scenario"));
		thread_settle_scenarios(event);
	}
	emit(monitor, event, print_change);
	return !ferror(stdout) && (!monitor->left || --monitor->left);
}

int cmd_monitor(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.summary =
			"Print each switch of version and change of scenario as it happens, and say\n"
			"when some were lost. Needs sbo.ko, and root.",
		.examples = "  sudo sboctl monitor\n"
			    "  sudo sboctl monitor --pid 1234 --count 10 --json\n",
	};
	g_autofree char *pid = NULL;
	struct monitor monitor = {};
	const GOptionEntry options[] = {
		CLI_TEXT("pid", &pid, "PID", "Show this process alone"),
		CLI_INT("count", &monitor.left, "N", "Stop after N events"),
		CLI_FLAG("json", &monitor.json, "Print one JSON object a line"),
		{},
	};
	const struct module_listener listener = { on_ready, on_event, on_overflow, &monitor };
	g_autoptr(json_t) settings = NULL;
	g_autoptr(GError) error = NULL;

	g_strfreev(cli_parse(&help, options, argv));
	monitor.pid = cli_pid(pid);
	if (monitor.left < 0)
		return cli_usage_error("--count takes a positive number");

	settings = module_call(SBO_CMD_GET_POLICY, NULL, &error);
	if (field_flag(settings, "foreign_pids"))
		return cli_fail(
			"events carry the host's process ids; run this outside the container");
	if (!settings || !module_listen(&listener, &error))
		return cli_fail("%s", error->message);
	return EXIT_SUCCESS;
}
