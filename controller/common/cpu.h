/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the machine's CPUs are doing. */
#ifndef SBOCTL_CPU_H
#define SBOCTL_CPU_H

#include <sys/types.h>

/* How many CPUs this process may use. */
unsigned int cpu_count_allowed(void);

/* The one of them that is idle the most, over a moment's watching. */
int cpu_least_busy(void);

/* How many threads in @pid's descendants are running, or waiting for a CPU. */
unsigned int cpu_runnable_descendants(pid_t pid);

#endif
