/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A process's report as part of a web page. */
#ifndef SBOCTL_TIMELINE_H
#define SBOCTL_TIMELINE_H

#include "common/output.h"

/* Appends its timeline of versions, scenarios and speed, and the table of its choices. */
void timeline_append(GString *page, const json_t *report);

#endif /* SBOCTL_TIMELINE_H */
