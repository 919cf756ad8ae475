// SPDX-License-Identifier: GPL-2.0
/* Scenario rules: the set in force, and judging a thread's counters by it. */
#include <linux/slab.h>
#include <linux/string.h>

#include "main.h"
#include "rules.h"

static struct sbo_rules *sbo_installed_rules;

/* A set with the built-in counters and nothing else. */
struct sbo_rules *sbo_rules_create(void)
{
	static const char *const names[] = { SBO_BUILTIN_COUNTER_NAMES };
	struct sbo_rules *rules = kzalloc(sizeof(*rules), GFP_KERNEL);
	unsigned int i;

	if (!rules)
		return NULL;

	kref_init(&rules->ref);
	for (i = 0; i < SBO_NR_BUILTIN_COUNTERS; i++) {
		strscpy(rules->names.counters[i], names[i], SBO_COUNTER_NAME_SIZE);
		rules->counters[i] = sbo_builtin_counters[i];
	}
	rules->names.nr_counters = SBO_NR_BUILTIN_COUNTERS;
	return rules;
}

static void sbo_rules_free(struct kref *ref)
{
	kfree(container_of(ref, struct sbo_rules, ref));
}

struct sbo_rules *sbo_rules_get(struct sbo_rules *rules)
{
	kref_get(&rules->ref);
	return rules;
}

void sbo_rules_put(struct sbo_rules *rules)
{
	kref_put(&rules->ref, sbo_rules_free);
}

/* Returns its index, or SBO_OPERAND_MISSING. */
int sbo_rules_find_counter(const struct sbo_rules *rules, const char *name)
{
	unsigned int i;

	for (i = 0; i < rules->names.nr_counters; i++) {
		if (!strcmp(rules->names.counters[i], name))
			return i;
	}
	return SBO_OPERAND_MISSING;
}

static bool sbo_operand_resolve(struct sbo_operand *operand, const struct sbo_rules *rules)
{
	if (!operand->name[0]) {
		operand->index = SBO_OPERAND_SECOND;
		return true;
	}
	operand->index = sbo_rules_find_counter(rules, operand->name);
	return operand->index != SBO_OPERAND_MISSING && rules->counters[operand->index].usable;
}

/* Finds out which counters and rules this machine can serve. Calls perf. */
void sbo_rules_resolve(struct sbo_rules *rules)
{
	unsigned int i;

	for (i = 0; i < rules->names.nr_counters; i++)
		sbo_counter_probe(&rules->counters[i]);

	for (i = 0; i < rules->names.nr_scenarios; i++) {
		struct sbo_rule *rule = &rules->rules[i];

		rule->usable = sbo_operand_resolve(&rule->numerator, rules) &&
			       sbo_operand_resolve(&rule->denominator, rules);
	}
}

struct sbo_rules *sbo_rules_in_force(void)
{
	lockdep_assert_held(&sbo_lock);
	return sbo_installed_rules;
}

void sbo_rules_install(struct sbo_rules *rules)
{
	struct sbo_rules *old = sbo_rules_in_force();

	rules->names.generation = old->names.generation + 1;
	sbo_installed_rules = sbo_rules_get(rules);
	sbo_rules_put(old);
}

static bool sbo_operand_growth(const struct sbo_operand *operand, const struct sbo_sample *then,
			       const struct sbo_sample *now, u32 valid, u64 *growth)
{
	if (operand->index == SBO_OPERAND_SECOND) {
		*growth = now->time_ns - then->time_ns;
		return true;
	}
	*growth = now->counters[operand->index] - then->counters[operand->index];
	return valid & BIT(operand->index);
}

/* Multiplies both sides out, in 128 bits, so that no threshold can overflow or be rounded. */
static bool sbo_rule_holds(const struct sbo_rule *rule, u64 numerator, u64 denominator, bool held)
{
	bool rate = rule->denominator.index == SBO_OPERAND_SECOND;
	u64 scale = rate ? (u64)SBO_RULE_SCALE * NSEC_PER_SEC : SBO_RULE_SCALE;
	__uint128_t threshold = (__uint128_t)(held ? rule->leave : rule->enter) * denominator;
	__uint128_t value = (__uint128_t)numerator * scale;

	return rule->below ? value < threshold : value > threshold;
}

/**
 * sbo_rules_judge() - decide which scenarios hold
 * @rules: the rules
 * @then: the sample at the start of the window
 * @valid: the counters that have counted all through it
 * @now: the sample at its end. Its verdicts are those of the tick before, and are replaced.
 */
void sbo_rules_judge(const struct sbo_rules *rules, const struct sbo_sample *then, u32 valid,
		     struct sbo_sample *now)
{
	u32 held = now->holds;
	unsigned int i;

	now->active = 0;
	now->holds = 0;

	for (i = 0; i < rules->names.nr_scenarios; i++) {
		const struct sbo_rule *rule = &rules->rules[i];
		u64 numerator, denominator;

		if (!rule->usable ||
		    !sbo_operand_growth(&rule->numerator, then, now, valid, &numerator) ||
		    !sbo_operand_growth(&rule->denominator, then, now, valid, &denominator) ||
		    !denominator)
			continue;

		now->active |= BIT(i);
		if (sbo_rule_holds(rule, numerator, denominator, held & BIT(i)))
			now->holds |= BIT(i);
	}
}

int __init sbo_rules_init(void)
{
	sbo_installed_rules = sbo_rules_create();
	if (!sbo_installed_rules)
		return -ENOMEM;

	sbo_installed_rules->names.generation = 1;
	sbo_rules_resolve(sbo_installed_rules);
	return 0;
}

void sbo_rules_exit(void)
{
	sbo_rules_put(sbo_installed_rules);
}
