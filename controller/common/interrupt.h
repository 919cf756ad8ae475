/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns Ctrl-C, SIGTERM and SIGHUP into an error, so that callers unwind and tidy up. */
#ifndef SBOCTL_INTERRUPT_H
#define SBOCTL_INTERRUPT_H

#include <stdbool.h>
#include <glib.h>

void interrupt_catch(void);

/* Fails with G_FILE_ERROR_INTR once a signal has come. Builds and runs check by themselves. */
bool interrupt_check(GError **error);

/* Lets tidying up run commands again, until the next signal. */
void interrupt_forget(void);

#endif
