/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Counters by name: the module's own, and those that libpfm4 knows. */
#ifndef SBOCTL_COUNTERS_H
#define SBOCTL_COUNTERS_H

#include "common/output.h"

bool counter_is_builtin(const char *name);

/* What the module needs to count a libpfm4 event. NULL if this machine has no such event. */
json_t *counter_encode(const char *name, GError **error);

/* Every counter, as {name, source, description}. */
json_t *counters_list(void);

/* Whether the kernel whose /sys is under @root drives a CPU's hardware counters. */
bool machine_has_pmu(const char *root);

#endif /* SBOCTL_COUNTERS_H */
