/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that a finished experiment shows, and the reports that are made from it. */
#ifndef SBOCTL_AESTIMO_FINDINGS_H
#define SBOCTL_AESTIMO_FINDINGS_H

#include "advice.h"
#include "disputes.h"
#include "document.h"
#include "metrics.h"

/* A training and the input that its build ran. */
struct pairing {
	unsigned int training;
	unsigned int input;
	const struct contrast *contrast; /* NULL if there is no such pairing */
};

struct findings {
	const struct experiment *experiment;
	struct results results[NR_STUDIES];
	struct comparison comparisons[NR_STUDIES]; /* for the transformations only */
	struct fidelity fidelity[NR_STUDIES]; /* likewise; of all trainings together */
	struct advice advice;
	GPtrArray *disputes;
	unsigned int nr_groups;
	unsigned int *group_of; /* by which inputs their whole-PGO builds serve well */
	unsigned int nr_problems; /* pairings, in any study, that have no time */

	/* Of whole PGO. */
	struct pairing widest_loss; /* against the best training for the input */
	struct pairing slowest; /* against the plain build, if that is a loss */
	struct pairing below_limit; /* the slowest of those under --fail-below */
};

/* findings.c. It may build and time more. Call findings_clear() whatever it returns. */
bool findings_init(struct findings *findings, struct experiment *experiment, GError **error);
void findings_clear(struct findings *findings);
/* The inputs in a group, or those whose training gave a dispute's choice that answer. */
char **group_members(const struct findings *findings, unsigned int group);
char **dispute_side(const struct findings *findings, const struct dispute *dispute, bool yes);

/* verdict.c: a few sentences, the most important first. */
char **verdict_sentences(const struct findings *findings);

/* report.c. CSV gets a row for each training and input of each study. */
void findings_write(struct document *document, const struct findings *findings);

/* report-charts.c */
void draw_overview(GString *page, const struct findings *findings);
void draw_speed_matrix(GString *page, const struct findings *findings, enum study study);
void draw_workload_bars(GString *page, const struct findings *findings, enum study study);
void draw_best_cases(GString *page, const struct findings *findings, enum study study);

/* report-json.c */
json_t *findings_json(const struct findings *findings);

#endif /* SBOCTL_AESTIMO_FINDINGS_H */
