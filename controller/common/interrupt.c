// SPDX-License-Identifier: GPL-3.0-or-later
#include <signal.h>

#include "interrupt.h"

static volatile sig_atomic_t interrupted;

static void note_signal(int number G_GNUC_UNUSED)
{
	interrupted = 1;
}

void interrupt_catch(void)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
	struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESTART };
	struct sigaction old;

	for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
		sigaction(signals[i], NULL, &old);
		/* Respect nohup. */
		if (signals[i] != SIGHUP || old.sa_handler != SIG_IGN)
			sigaction(signals[i], &action, NULL);
	}
}

bool interrupt_check(GError **error)
{
	if (!interrupted)
		return true;
	g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INTR, "interrupted");
	return false;
}

void interrupt_forget(void)
{
	interrupted = 0;
}
