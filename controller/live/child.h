/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs a program so that whoever started sboctl cannot tell it from the program. */
#ifndef SBOCTL_CHILD_H
#define SBOCTL_CHILD_H

#include <stdbool.h>

/*
 * Waits for the program, passing signals on to it. Returns an errno value if it
 * could not be started, or else 0 and its wait status.
 */
int child_run(char **argv, char **environment, bool output_to_stderr, int *wait_status);

/* Dies of the signal that killed the program, or returns its exit status. */
int child_mimic(int wait_status);

#endif /* SBOCTL_CHILD_H */
