/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SBO_RULES_H
#define SBO_RULES_H

#include <linux/kref.h>

#include "counter.h"

/* Besides a counter's index, an operand can be one of these. */
#define SBO_OPERAND_MISSING (-1)
#define SBO_OPERAND_SECOND (-2)

/**
 * struct sbo_operand - one side of a rule's ratio
 * @name: a counter's name, or empty for a second of task time
 * @index: what sbo_rules_resolve() made of it
 */
struct sbo_operand {
	char name[SBO_COUNTER_NAME_SIZE];
	int index;
};

/**
 * struct sbo_rule - a threshold on a ratio, with hysteresis
 * @numerator: of the ratio
 * @denominator: of the ratio
 * @enter: the scenario starts past this many millionths
 * @leave: and lasts while past this many
 * @below: "past" means below, not above
 * @usable: this machine has both operands
 */
struct sbo_rule {
	struct sbo_operand numerator;
	struct sbo_operand denominator;
	u64 enter;
	u64 leave;
	bool below;
	bool usable;
};

/**
 * struct sbo_rules - a set of counters and rules, which never changes once installed
 * @ref: held by each ticker that uses it, and while it is in force
 * @names: the names and numbers of both, as pages show them
 * @counters: the built-in ones first
 * @rules: one for each scenario
 */
struct sbo_rules {
	struct kref ref;
	struct sbo_names names;
	struct sbo_counter_spec counters[SBO_MAX_COUNTERS];
	struct sbo_rule rules[SBO_MAX_RULES];
};

struct sbo_rules *sbo_rules_create(void);
int sbo_rules_find_counter(const struct sbo_rules *rules, const char *name);
void sbo_rules_resolve(struct sbo_rules *rules);
struct sbo_rules *sbo_rules_get(struct sbo_rules *rules);
void sbo_rules_put(struct sbo_rules *rules);

/* These two need sbo_lock. */
struct sbo_rules *sbo_rules_in_force(void);
void sbo_rules_install(struct sbo_rules *rules);

void sbo_rules_judge(const struct sbo_rules *rules, const struct sbo_sample *then, u32 valid,
		     struct sbo_sample *now);

int sbo_rules_init(void);
void sbo_rules_exit(void);

#endif
