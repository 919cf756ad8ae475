// SPDX-License-Identifier: GPL-2.0
/* SBO_CMD_GET_RULES and SBO_CMD_SET_RULES. */
#include "main.h"
#include "netlink.h"
#include "rules.h"
#include "slot.h"

static int sbo_put_event(struct sk_buff *skb, const struct sbo_counter_spec *spec)
{
	return nla_put_u32(skb, SBO_A_TYPE, spec->type) ||
	       sbo_put_u64(skb, SBO_A_CONFIG, spec->config) ||
	       (spec->config1 && sbo_put_u64(skb, SBO_A_CONFIG1, spec->config1)) ||
	       (spec->config2 && sbo_put_u64(skb, SBO_A_CONFIG2, spec->config2));
}

static int sbo_put_counter(struct sk_buff *skb, const struct sbo_rules *rules, unsigned int index)
{
	const struct sbo_counter_spec *spec = &rules->counters[index];
	struct nlattr *nest = nla_nest_start(skb, SBO_A_COUNTER);

	if (!nest || nla_put_string(skb, SBO_A_NAME, rules->names.counters[index]) ||
	    (index >= SBO_NR_BUILTIN_COUNTERS && sbo_put_event(skb, spec)) ||
	    sbo_put_flag(skb, SBO_A_USABLE, spec->usable))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int sbo_put_rule(struct sk_buff *skb, const struct sbo_rules *rules, unsigned int index)
{
	const struct sbo_rule *rule = &rules->rules[index];
	const char *denominator = rule->denominator.name;
	struct nlattr *nest = nla_nest_start(skb, SBO_A_RULE);

	if (!nest || nla_put_string(skb, SBO_A_NAME, rules->names.scenarios[index]) ||
	    nla_put_string(skb, SBO_A_NUMERATOR, rule->numerator.name) ||
	    (*denominator && nla_put_string(skb, SBO_A_DENOMINATOR, denominator)) ||
	    sbo_put_u64(skb, SBO_A_ENTER, rule->enter) ||
	    sbo_put_u64(skb, SBO_A_LEAVE, rule->leave) ||
	    sbo_put_flag(skb, SBO_A_BELOW, rule->below) ||
	    sbo_put_flag(skb, SBO_A_USABLE, rule->usable))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int sbo_fill_rules(struct sk_buff *skb, const void *unused)
{
	const struct sbo_rules *rules = sbo_rules_in_force();
	int err = nla_put_u32(skb, SBO_A_GENERATION, rules->names.generation);
	unsigned int i;

	for (i = 0; !err && i < rules->names.nr_counters; i++)
		err = sbo_put_counter(skb, rules, i);
	for (i = 0; !err && i < rules->names.nr_scenarios; i++)
		err = sbo_put_rule(skb, rules, i);
	return err;
}

int sbo_get_rules(struct sk_buff *request, struct genl_info *info)
{
	return sbo_reply(info, sbo_fill_rules, NULL);
}

/* The family's policy has checked the type of everything in a nest. */
static u64 sbo_nested_u64(const struct nlattr *nest, enum sbo_attr type)
{
	const struct nlattr *attr = nla_find_nested(nest, type);

	return attr ? nla_get_u64(attr) : 0;
}

static int sbo_parse_counter(struct sbo_rules *rules, const struct nlattr *nest,
			     struct netlink_ext_ack *extack)
{
	const struct nlattr *name = nla_find_nested(nest, SBO_A_NAME);
	const struct nlattr *type = nla_find_nested(nest, SBO_A_TYPE);
	unsigned int index = rules->names.nr_counters;

	if (index == SBO_MAX_COUNTERS) {
		NL_SET_ERR_MSG_ATTR(extack, nest,
				    "at most 8 counters fit beside the built-in ones");
		return -E2BIG;
	}
	if (!name || !type || !nla_find_nested(nest, SBO_A_CONFIG)) {
		NL_SET_ERR_MSG_ATTR(extack, nest, "a counter needs a name, a type and a config");
		return -EINVAL;
	}
	if (sbo_rules_find_counter(rules, nla_data(name)) != SBO_OPERAND_MISSING) {
		NL_SET_ERR_MSG_ATTR(extack, name, "two counters have the same name");
		return -EEXIST;
	}
	if (nla_get_u32(type) == PERF_TYPE_TRACEPOINT ||
	    nla_get_u32(type) == PERF_TYPE_BREAKPOINT) {
		NL_SET_ERR_MSG_ATTR(extack, type, "tracepoints and breakpoints cannot be counters");
		return -EOPNOTSUPP;
	}

	nla_strscpy(rules->names.counters[index], name, SBO_COUNTER_NAME_SIZE);
	rules->counters[index] = (struct sbo_counter_spec){
		.type = nla_get_u32(type),
		.config = sbo_nested_u64(nest, SBO_A_CONFIG),
		.config1 = sbo_nested_u64(nest, SBO_A_CONFIG1),
		.config2 = sbo_nested_u64(nest, SBO_A_CONFIG2),
	};
	rules->names.nr_counters++;
	return 0;
}

static bool sbo_has_scenario(const struct sbo_names *names, const struct nlattr *name)
{
	unsigned int i;

	for (i = 0; i < names->nr_scenarios; i++) {
		if (!nla_strcmp(name, names->scenarios[i]))
			return true;
	}
	return false;
}

static int sbo_parse_rule(struct sbo_rules *rules, const struct nlattr *nest,
			  struct netlink_ext_ack *extack)
{
	const struct nlattr *name = nla_find_nested(nest, SBO_A_NAME);
	const struct nlattr *numerator = nla_find_nested(nest, SBO_A_NUMERATOR);
	const struct nlattr *denominator = nla_find_nested(nest, SBO_A_DENOMINATOR);
	unsigned int index = rules->names.nr_scenarios;
	struct sbo_rule *rule;

	if (index == SBO_MAX_RULES) {
		NL_SET_ERR_MSG_ATTR(extack, nest,
				    "at most " __stringify(SBO_MAX_RULES) " rules fit");
		return -E2BIG;
	}
	if (!name || !numerator || !nla_find_nested(nest, SBO_A_ENTER) ||
	    !nla_find_nested(nest, SBO_A_LEAVE)) {
		NL_SET_ERR_MSG_ATTR(extack, nest,
				    "a rule needs a name, a counter and two thresholds");
		return -EINVAL;
	}
	if (sbo_has_scenario(&rules->names, name)) {
		NL_SET_ERR_MSG_ATTR(extack, name, "two rules have the same name");
		return -EEXIST;
	}

	rule = &rules->rules[index];
	rule->enter = sbo_nested_u64(nest, SBO_A_ENTER);
	rule->leave = sbo_nested_u64(nest, SBO_A_LEAVE);
	rule->below = nla_find_nested(nest, SBO_A_BELOW);
	if (rule->below ? rule->leave < rule->enter : rule->leave > rule->enter) {
		NL_SET_ERR_MSG_ATTR(extack, nest, "this scenario would end as soon as it started");
		return -EINVAL;
	}

	nla_strscpy(rules->names.scenarios[index], name, SBO_LABEL_SIZE);
	nla_strscpy(rule->numerator.name, numerator, SBO_COUNTER_NAME_SIZE);
	if (denominator)
		nla_strscpy(rule->denominator.name, denominator, SBO_COUNTER_NAME_SIZE);
	rules->names.nr_scenarios++;
	return 0;
}

static int sbo_parse_rules(struct sbo_rules *rules, struct genl_info *info)
{
	const struct nlattr *attr;
	int rest, err = 0;

	nla_for_each_attr(attr, genlmsg_data(info->genlhdr), genlmsg_len(info->genlhdr), rest) {
		if (nla_type(attr) == SBO_A_COUNTER)
			err = sbo_parse_counter(rules, attr, info->extack);
		else if (nla_type(attr) == SBO_A_RULE)
			err = sbo_parse_rule(rules, attr, info->extack);
		if (err)
			break;
	}
	return err;
}

static int sbo_replace_rules(struct sbo_rules *rules, struct genl_info *info)
{
	const struct nlattr *expected = info->attrs[SBO_A_GENERATION];
	int err = 0;

	sbo_rules_resolve(rules);

	mutex_lock(&sbo_lock);
	if (expected && nla_get_u32(expected) != sbo_rules_in_force()->names.generation) {
		NL_SET_ERR_MSG_ATTR(info->extack, expected, "the rules have changed meanwhile");
		err = -ESTALE;
	} else {
		sbo_rules_install(rules);
		sbo_slots_publish_rules();
	}
	mutex_unlock(&sbo_lock);
	return err;
}

int sbo_set_rules(struct sk_buff *request, struct genl_info *info)
{
	struct sbo_rules *rules;
	int err;

	err = sbo_require_admin(request, info);
	if (err)
		return err;

	if (info->attrs[SBO_A_COUNTER] && !netlink_capable(request, CAP_PERFMON) &&
	    !netlink_capable(request, CAP_SYS_ADMIN)) {
		GENL_SET_ERR_MSG(info, "choosing counters takes CAP_PERFMON");
		return -EPERM;
	}

	rules = sbo_rules_create();
	if (!rules)
		return -ENOMEM;

	err = sbo_parse_rules(rules, info) ?: sbo_replace_rules(rules, info);
	sbo_rules_put(rules);
	return err;
}
