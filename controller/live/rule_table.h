/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The module's table of counters and scenario rules. */
#ifndef SBOCTL_RULE_TABLE_H
#define SBOCTL_RULE_TABLE_H

#include "common/output.h"

/* {generation, counters, rules}. A rule is "active" if this machine has its counters. */
json_t *rule_table_get(GError **error);
void rule_table_print(const json_t *table);

/* Changes the list @rules in place. It runs again if someone else changed the table. */
typedef bool (*rule_edit)(json_t *rules, const void *data, GError **error);

/* Applies @edit, and gives the module the counters that the result needs. All or nothing. */
bool rule_table_edit(rule_edit edit, const void *data, GError **error);

#endif /* SBOCTL_RULE_TABLE_H */
