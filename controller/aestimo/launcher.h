/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs timing jobs through --launcher, on machines that share the project and --out. */
#ifndef SBOCTL_AESTIMO_LAUNCHER_H
#define SBOCTL_AESTIMO_LAUNCHER_H

#include "row.h"

/* Returns once all have ended. */
bool launch_jobs(const struct job *jobs, unsigned int nr_jobs, GError **error);

#endif /* SBOCTL_AESTIMO_LAUNCHER_H */
