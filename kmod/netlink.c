// SPDX-License-Identifier: GPL-2.0
/* The generic netlink family: its commands, what each accepts, and who may send it. */
#include <linux/ctype.h>
#include <linux/module.h>

#include "compat.h"
#include "main.h"
#include "netlink.h"

static bool sbo_is_label_char(char c)
{
	return isascii(c) && (isalnum(c) || c == '_' || c == '-');
}

static bool sbo_is_counter_char(char c)
{
	return isascii(c) && isgraph(c);
}

static bool sbo_is_name(const struct nlattr *attr, int size, bool (*allowed)(char c))
{
	const char *text = nla_data(attr);
	int length = nla_len(attr) - 1;
	int i;

	if (length < 1 || length >= size || text[length])
		return false;

	for (i = 0; i < length; i++) {
		if (!allowed(text[i]))
			return false;
	}
	return true;
}

static int sbo_validate_label(const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	if (sbo_is_name(attr, SBO_LABEL_SIZE, sbo_is_label_char))
		return 0;

	NL_SET_ERR_MSG_ATTR(
		extack, attr,
		"a version or scenario is named by 1 to 31 letters, digits, '_' and '-'");
	return -EINVAL;
}

static int sbo_validate_counter_name(const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	if (sbo_is_name(attr, SBO_COUNTER_NAME_SIZE, sbo_is_counter_char))
		return 0;

	NL_SET_ERR_MSG_ATTR(extack, attr,
			    "a counter is named by 1 to 63 printable characters, without spaces");
	return -EINVAL;
}

static int sbo_validate_phase(const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	u64 ns = nla_get_u64(attr);

	if (!ns || (ns >= SBO_MIN_PHASE_NS && ns <= SBO_MAX_PHASE_NS))
		return 0;

	NL_SET_ERR_MSG_ATTR(extack, attr, "T1 and T2 must be between 1 us and 24 hours");
	return -ERANGE;
}

#define SBO_POLICY_LABEL NLA_POLICY_VALIDATE_FN(NLA_BINARY, sbo_validate_label)
#define SBO_POLICY_COUNTER_NAME NLA_POLICY_VALIDATE_FN(NLA_BINARY, sbo_validate_counter_name)

static const struct nla_policy sbo_get_policy_attrs[] = {
	[SBO_A_PID] = { .type = NLA_U32 },
};

static const struct nla_policy sbo_set_policy_attrs[] = {
	[SBO_A_POLICY] = NLA_POLICY_MAX(NLA_U32, SBO_NR_POLICY_IDS - 1),
	[SBO_A_VERSION] = SBO_POLICY_LABEL,
	[SBO_A_T1_NS] = NLA_POLICY_VALIDATE_FN(NLA_U64, sbo_validate_phase),
	[SBO_A_T2_NS] = NLA_POLICY_VALIDATE_FN(NLA_U64, sbo_validate_phase),
	[SBO_A_SCORE] = NLA_POLICY_MAX(NLA_U32, SBO_NR_SCORE_IDS - 1),
	[SBO_A_PID] = { .type = NLA_U32 },
};

/* USABLE is accepted and ignored, so that what GET_RULES gave can be sent back. */
static const struct nla_policy sbo_counter_attrs[] = {
	[SBO_A_NAME] = SBO_POLICY_COUNTER_NAME, [SBO_A_TYPE] = { .type = NLA_U32 },
	[SBO_A_CONFIG] = { .type = NLA_U64 },	[SBO_A_CONFIG1] = { .type = NLA_U64 },
	[SBO_A_CONFIG2] = { .type = NLA_U64 },	[SBO_A_USABLE] = { .type = NLA_FLAG },
};

static const struct nla_policy sbo_rule_attrs[] = {
	[SBO_A_NAME] = SBO_POLICY_LABEL,
	[SBO_A_USABLE] = { .type = NLA_FLAG },
	[SBO_A_NUMERATOR] = SBO_POLICY_COUNTER_NAME,
	[SBO_A_DENOMINATOR] = SBO_POLICY_COUNTER_NAME,
	[SBO_A_ENTER] = { .type = NLA_U64 },
	[SBO_A_LEAVE] = { .type = NLA_U64 },
	[SBO_A_BELOW] = { .type = NLA_FLAG },
};

static const struct nla_policy sbo_set_rules_attrs[] = {
	[SBO_A_GENERATION] = { .type = NLA_U32 },
	[SBO_A_COUNTER] = NLA_POLICY_NESTED(sbo_counter_attrs),
	[SBO_A_RULE] = NLA_POLICY_NESTED(sbo_rule_attrs),
};

static const struct genl_ops sbo_ops[] = {
	{
		.cmd = SBO_CMD_GET_POLICY,
		.doit = sbo_get_policy,
		.policy = sbo_get_policy_attrs,
		.maxattr = ARRAY_SIZE(sbo_get_policy_attrs) - 1,
	},
	{
		.cmd = SBO_CMD_SET_POLICY,
		.doit = sbo_set_policy,
		.policy = sbo_set_policy_attrs,
		.maxattr = ARRAY_SIZE(sbo_set_policy_attrs) - 1,
		.flags = GENL_ADMIN_PERM,
	},
	{
		.cmd = SBO_CMD_GET_RULES,
		.doit = sbo_get_rules,
	},
	{
		.cmd = SBO_CMD_SET_RULES,
		.doit = sbo_set_rules,
		.policy = sbo_set_rules_attrs,
		.maxattr = ARRAY_SIZE(sbo_set_rules_attrs) - 1,
		.flags = GENL_ADMIN_PERM,
	},
	{
		.cmd = SBO_CMD_GET_TASKS,
		.start = sbo_get_tasks_start,
		.dumpit = sbo_get_tasks,
		.done = sbo_get_tasks_done,
	},
};

static const struct genl_multicast_group sbo_groups[] = {
	[SBO_GROUP_EVENTS] = { .name = SBO_GENL_GROUP_EVENTS, .flags = GENL_MCAST_CAP_NET_ADMIN },
};

struct genl_family sbo_family __ro_after_init = {
	.name = SBO_GENL_NAME,
	.version = SBO_GENL_VERSION,
	.netnsok = true,
	.module = THIS_MODULE,
	.ops = sbo_ops,
	.n_ops = ARRAY_SIZE(sbo_ops),
	.mcgrps = sbo_groups,
	.n_mcgrps = ARRAY_SIZE(sbo_groups),
};

/* Appends a whole message to @skb, or nothing. */
int sbo_message_put(struct sk_buff *skb, u32 port, u32 seq, int flags, enum sbo_cmd command,
		    sbo_fill_fn *fill, const void *data)
{
	void *header = genlmsg_put(skb, port, seq, &sbo_family, flags, command);
	int err;

	if (!header)
		return -EMSGSIZE;

	err = fill(skb, data);
	if (err)
		genlmsg_cancel(skb, header);
	else
		genlmsg_end(skb, header);
	return err;
}

/* Answers a request. @fill runs under sbo_lock. */
int sbo_reply(struct genl_info *info, sbo_fill_fn *fill, const void *data)
{
	struct sk_buff *skb = genlmsg_new(SBO_MESSAGE_SIZE, GFP_KERNEL);
	int err;

	if (!skb)
		return -ENOMEM;

	mutex_lock(&sbo_lock);
	err = sbo_message_put(skb, info->snd_portid, info->snd_seq, 0, info->genlhdr->cmd, fill,
			      data);
	mutex_unlock(&sbo_lock);
	if (err) {
		nlmsg_free(skb);
		return err;
	}
	return genlmsg_reply(skb, info);
}
