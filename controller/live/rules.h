/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Scenario rules as text; docs/sboctl.md gives the syntax. A parsed rule is
 * {name, counter, [per], below, enter, leave}, and a set of them is {rules}.
 */
#ifndef SBOCTL_RULES_H
#define SBOCTL_RULES_H

#include "common/output.h"

json_t *rule_parse(char **words, GError **error);
/* All of a rule but its name, for g_free(). */
char *rule_condition(const json_t *rule);

/* Whether the module takes that many. */
bool rules_fit(const json_t *set, GError **error);

json_t *rules_read(const char *path, GError **error);
void rules_write(const json_t *set, FILE *out);
/* controller/data/scenarios.rules, which is built in. */
json_t *rules_shipped(void);

#endif /* SBOCTL_RULES_H */
