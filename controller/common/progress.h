/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Says on standard error what is being done and how long is left: on a terminal as one line
 * that keeps itself up to date, elsewhere as a line a step.
 */
#ifndef SBOCTL_PROGRESS_H
#define SBOCTL_PROGRESS_H

#include <glib.h>

/*
 * Starts a step. @seconds_left is the caller's estimate for this step and all later ones, or
 * negative if it has none yet.
 */
void progress_step(double seconds_left, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Ends the step and clears the line. Call it before printing anything else. */
void progress_end(void);

/* Redraws the line. Whatever waits for a child calls this. */
void progress_tick(void);

#endif
