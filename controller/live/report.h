/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Explains the reports of <sbo/report.h>. The program wrote them, so none is trusted. */
#ifndef SBOCTL_REPORT_H
#define SBOCTL_REPORT_H

#include <sbo/report.h>

#include "common/output.h"

json_t *report_read(const char *path, GError **error);

/* Whether any versioned function was called. */
bool report_has_calls(const json_t *report);
bool function_was_called(const json_t *function);

/* These return text for g_free(). */
char *report_title(const json_t *report);
char *report_summary(const json_t *report);
char *report_problem(const json_t *problem);

/* The headings of a table with a row for each function, and the cells of one row. */
extern const char *const report_headings[];
char **report_row(const json_t *function);

void report_print(const json_t *report, FILE *out);

#endif /* SBOCTL_REPORT_H */
