/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The paper's metrics (sections 2.4 and 3.1), and groups of logs that are alike. */
#ifndef SBOCTL_AESTIMO_METRICS_H
#define SBOCTL_AESTIMO_METRICS_H

#include "log.h"

/* Differences are from the other logs, leaving out the static one. NAN if there are too few. */
struct log_metrics {
	const struct decision_log *log;
	double mean;
	double deviation;
	double maximum;
	double to_static;
	double alignment; /* in percent */
};

struct consensus {
	size_t yes;
	size_t no;
	size_t none;
};

struct metrics {
	const struct decision_log *static_log; /* may be NULL */
	double static_alignment;
	size_t nr_choices;
	struct consensus full; /* of all logs */
	struct consensus fdo; /* of all but the static one */
	double *difference; /* a square of side nr_logs */
	unsigned int nr_logs;
	struct log_metrics logs[];
};

struct comparison {
	struct metrics *all;
	double cut; /* NAN if none was given and all alignments are equal */
	struct metrics *low; /* NULL without a cut; otherwise either side may be empty */
	struct metrics *high;
	unsigned int nr_groups;
	unsigned int *group_of;
};

/* Cuts at the widest gap if @cut is NAN. */
void comparison_init(struct comparison *comparison, const struct decision_log *logs,
		     unsigned int nr_logs, const struct decision_log *static_log, double cut);
void comparison_clear(struct comparison *comparison);

#define CLI_CUT(variable) \
	CLI_TEXT("cut", variable, "PERCENT", "Cut at this alignment (default: the widest gap)")

/* Reads the value of --cut, which may be NULL. */
bool parse_cut(const char *text, double *cut, GError **error);

#endif /* SBOCTL_AESTIMO_METRICS_H */
