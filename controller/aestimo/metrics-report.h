/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A comparison of logs, in each format. */
#ifndef SBOCTL_AESTIMO_METRICS_REPORT_H
#define SBOCTL_AESTIMO_METRICS_REPORT_H

#include "document.h"
#include "metrics.h"

/* The "format" of the JSON, and of all that is kept under --out. */
#define AESTIMO_FORMAT 1

json_t *comparison_json(const struct comparison *comparison);
/* CSV gets one row for each log, which ends with its row of the matrix. */
void comparison_write(struct document *document, const struct comparison *comparison);
void groups_write(struct document *document, const struct comparison *comparison);

#endif /* SBOCTL_AESTIMO_METRICS_REPORT_H */
