/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decision logs: one choice a line, as in "main.bar.foo yes". */
#ifndef SBOCTL_AESTIMO_LOG_H
#define SBOCTL_AESTIMO_LOG_H

#include <glib.h>

#include "common/decisions.h"
#include "format/text.h"

#define MAX_LOGS 1000
#define MAX_CHOICES 5000000

/* Numbers the choices of a set of logs, in order of first appearance. */
struct choices {
	GHashTable *numbers;
	GPtrArray *names;
	GStringChunk *text;
};

struct decision_log {
	const char *name; /* not owned */
	struct decisions met; /* the choices that it lists */
	struct decisions yes;
};

void choices_init(struct choices *choices);
void choices_clear(struct choices *choices);
bool choices_find(const struct choices *choices, const char *name, size_t *number);

/* Closes @text, and turns its failure into an error. */
bool finish_text(struct sbo_text *text, GError **error);

/* Adds the file's decisions to @log. */
bool log_read(struct decision_log *log, const char *path, struct choices *choices, GError **error);
void log_clear(struct decision_log *log);

/* How well a replay followed its log. */
struct fidelity {
	size_t logged;
	size_t met; /* of those, the choices that the replaying build also had */
	size_t agreed; /* of those, the ones it decided as logged */
};

struct fidelity log_fidelity(const struct decision_log *log, const struct decision_log *replay);

#endif /* SBOCTL_AESTIMO_LOG_H */
