// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl top: the attached threads, redrawn as they change. */
#include <unistd.h>

#include <curses.h>

#include "commands.h"
#include "common/cli.h"
#include "threads.h"

/* The lines of threads_print() that do not scroll. */
#define HEADER_LINES 2
#define SIDEWAYS_STEP 20
#define MIN_INTERVAL_S 0.05
#define MAX_INTERVAL_S 3600

struct view {
	char **lines;
	int first_row;
	int first_column;
};

static char **snapshot_lines(const json_t *snapshot)
{
	g_autofree char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	threads_print(snapshot, out);
	fclose(out);
	return g_strsplit(g_strchomp(text), "\n", -1);
}

static int page_rows(void)
{
	return MAX(LINES - HEADER_LINES - 1, 1);
}

static void draw_line(int row, const char *line, int first_column, chtype style)
{
	size_t skipped = MIN(strlen(line), (size_t)first_column);

	attrset(style);
	mvaddnstr(row, 0, line + skipped, COLS);
}

static void draw(struct view *view)
{
	int nr_rows = (int)g_strv_length(view->lines) - HEADER_LINES;
	g_autofree char *footer = NULL;
	int shown;

	view->first_row = CLAMP(view->first_row, 0, MAX(nr_rows - page_rows(), 0));
	view->first_column = MAX(view->first_column, 0);
	shown = MIN(nr_rows - view->first_row, page_rows());

	erase();
	draw_line(0, view->lines[0], 0, A_BOLD);
	draw_line(1, view->lines[1], view->first_column, A_REVERSE);
	for (int row = HEADER_LINES; row < HEADER_LINES + shown; row++)
		draw_line(row, view->lines[view->first_row + row], view->first_column, A_NORMAL);
	footer = g_strdup_printf("q quits, arrows scroll. Lines %d-%d of %d", view->first_row + 1,
				 view->first_row + shown, nr_rows);
	draw_line(LINES - 1, footer, 0, A_DIM);
	refresh();
}

/* Handles keys until the next sample is due. Returns false to quit. */
static bool interact(struct view *view, gint64 interval_us)
{
	gint64 deadline = g_get_monotonic_time() + interval_us;

	for (gint64 left = interval_us; left > 0; left = deadline - g_get_monotonic_time()) {
		draw(view);
		timeout((int)(left / 1000) + 1);
		switch (getch()) {
		case 'q':
			return false;
		case KEY_UP:
			view->first_row--;
			break;
		case KEY_DOWN:
			view->first_row++;
			break;
		case KEY_PPAGE:
			view->first_row -= page_rows();
			break;
		case KEY_NPAGE:
			view->first_row += page_rows();
			break;
		case KEY_LEFT:
			view->first_column -= SIDEWAYS_STEP;
			break;
		case KEY_RIGHT:
			view->first_column += SIDEWAYS_STEP;
			break;
		case ERR:
			/* A terminal that hung up answers at once, for ever. */
			if (!isatty(STDIN_FILENO))
				return false;
			break;
		default:
			break;
		}
	}
	return true;
}

static void watch(json_t *first, int pid, gint64 interval_us, GError **error)
{
	g_autoptr(json_t) snapshot = json_incref(first);
	SCREEN *screen = newterm(NULL, stdout, stdin);
	struct view view = {};
	bool more = true;

	if (!screen) {
		set_error(error, "unknown terminal type; set TERM, or use --once");
		return;
	}
	cbreak();
	noecho();
	keypad(stdscr, TRUE);
	curs_set(0);
	while (snapshot && more) {
		g_autoptr(json_t) previous = g_steal_pointer(&snapshot);

		view.lines = snapshot_lines(previous);
		more = interact(&view, interval_us);
		g_strfreev(view.lines);
		if (more)
			snapshot = threads_sample(previous, pid, error);
	}
	endwin();
	delscreen(screen);
}

static void print_once(const json_t *first, int pid, bool json, GError **error)
{
	g_autoptr(json_t) snapshot = threads_sample(first, pid, error);

	if (snapshot && json)
		print_json(stdout, json_incref(snapshot));
	else if (snapshot)
		threads_print(snapshot, stdout);
}

int cmd_top(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.summary =
			"Show each attached thread: its scenarios, counters and phase, and the version\n"
			"it has chosen for each function, with its speed over base. Needs sbo.ko.",
		.examples = "  sboctl top\n"
			    "  sboctl top --pid 1234 --interval 0.2 --json\n",
	};
	gboolean json = FALSE, once = FALSE;
	double interval = 1;
	g_autofree char *process = NULL;
	const GOptionEntry options[] = {
		CLI_TEXT("pid", &process, "PID", "Show this process alone"),
		CLI_DOUBLE("interval", &interval, "SECONDS", "Time between samples (1)"),
		CLI_FLAG("once", &once, "Print one interval and stop, as in a pipe"),
		CLI_FLAG("json", &json, "Print one interval as JSON"),
		{},
	};
	g_autoptr(GError) error = NULL;
	g_autoptr(json_t) first = NULL;
	gint64 interval_us;
	int pid;

	g_strfreev(cli_parse(&help, options, argv));
	pid = cli_pid(process);
	if (!(interval >= MIN_INTERVAL_S && interval <= MAX_INTERVAL_S))
		return cli_usage_error("--interval takes %g to %d seconds", MIN_INTERVAL_S,
				       MAX_INTERVAL_S);
	interval_us = (gint64)(interval * G_USEC_PER_SEC);

	first = threads_sample(NULL, pid, &error);
	if (first && !json && !once && is_terminal(stdout) && isatty(STDIN_FILENO)) {
		watch(first, pid, interval_us, &error);
	} else if (first) {
		g_usleep(interval_us);
		print_once(first, pid, json, &error);
	}
	return error ? cli_fail("%s", error->message) : EXIT_SUCCESS;
}
