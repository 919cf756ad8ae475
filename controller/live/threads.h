/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The threads that the module knows, and how to show them. */
#ifndef SBOCTL_THREADS_H
#define SBOCTL_THREADS_H

#include "common/output.h"

/*
 * A snapshot: the system's settings and "threads", by process. Rates cover the time
 * since @previous, which may be NULL. With a @pid other than 0, that process alone.
 */
json_t *threads_sample(const json_t *previous, int pid, GError **error);
void threads_print(const json_t *snapshot, FILE *out);

/* Makes "holds" of each scenario true, false, or null where its rule is inactive. */
void thread_settle_scenarios(json_t *thread);
/* The scenarios that hold, and how many rules are inactive, for g_free(). */
char *thread_scenarios(const json_t *thread);

#endif /* SBOCTL_THREADS_H */
