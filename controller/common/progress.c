// SPDX-License-Identifier: GPL-3.0-or-later
#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "output.h"
#include "progress.h"

#define DEFAULT_COLUMNS 80
#define CLEAR_LINE "\r\033[K"

static char *step;
static gint64 step_start_us;
static double step_seconds_left;

static char *time_left(void)
{
	double spent = (double)(g_get_monotonic_time() - step_start_us) / G_USEC_PER_SEC;
	double left = step_seconds_left - spent;

	if (!(left >= 1))
		return g_strdup("");
	if (left < 100)
		return g_strdup_printf(" (about %.0f s left)", left);
	return g_strdup_printf(" (about %.0f min left)", left / 60);
}

void progress_tick(void)
{
	g_autofree char *left = NULL;
	g_autofree char *text = NULL;
	struct winsize window;
	int room = DEFAULT_COLUMNS;

	if (!step || !is_terminal(stderr))
		return;
	if (!ioctl(STDERR_FILENO, TIOCGWINSZ, &window) && window.ws_col)
		room = window.ws_col;
	left = time_left();
	/* A line that wraps could not be cleared. */
	room = MAX(room - (int)strlen(left) - 1, 0);
	text = g_utf8_substring(step, 0, MIN(room, g_utf8_strlen(step, -1)));
	fprintf(stderr, CLEAR_LINE "%s%s", text, left);
}

void progress_step(double seconds_left, const char *format, ...)
{
	g_autofree char *text = NULL;
	g_autofree char *left = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_free(step);
	step = safe_text(text);
	step_start_us = g_get_monotonic_time();
	step_seconds_left = seconds_left;
	if (is_terminal(stderr)) {
		progress_tick();
		return;
	}
	left = time_left();
	fprintf(stderr, "%s%s\n", step, left);
}

void progress_end(void)
{
	if (step && is_terminal(stderr))
		fputs(CLEAR_LINE, stderr);
	g_clear_pointer(&step, g_free);
}
