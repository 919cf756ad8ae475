// SPDX-License-Identifier: GPL-2.0
/* Attributes that several messages share. All text from programs is made harmless here. */
#include <linux/ctype.h>
#include <linux/sched.h>

#include "netlink.h"

int sbo_put_u64(struct sk_buff *skb, enum sbo_attr type, u64 value)
{
	return nla_put_u64_64bit(skb, type, value, SBO_A_PAD);
}

int sbo_put_flag(struct sk_buff *skb, enum sbo_attr type, bool set)
{
	return set ? nla_put_flag(skb, type) : 0;
}

/* @untrusted has @size bytes. It may be changing, and need not be terminated. */
static int sbo_put_text(struct sk_buff *skb, enum sbo_attr type, const char *untrusted, size_t size)
{
	char text[SBO_FUNCTION_NAME_SIZE];
	size_t i;

	for (i = 0; i < min(size, sizeof(text)) - 1; i++) {
		char c = READ_ONCE(untrusted[i]);

		if (!c)
			break;
		text[i] = isascii(c) && isprint(c) ? c : '?';
	}
	text[i] = '\0';
	return nla_put_string(skb, type, text);
}

int sbo_put_settings(struct sk_buff *skb, const struct sbo_settings *settings)
{
	return nla_put_u32(skb, SBO_A_SCOPE, settings->scope) ||
	       nla_put_u32(skb, SBO_A_POLICY, settings->policy) ||
	       (settings->version[0] && nla_put_string(skb, SBO_A_VERSION, settings->version)) ||
	       sbo_put_u64(skb, SBO_A_T1_NS, settings->t1_ns) ||
	       sbo_put_u64(skb, SBO_A_T2_NS, settings->t2_ns) ||
	       nla_put_u32(skb, SBO_A_SCORE, settings->score);
}

int sbo_put_thread(struct sk_buff *skb, struct task_struct *task, struct pid_namespace *ns)
{
	return nla_put_u32(skb, SBO_A_PID, task_tgid_nr_ns(task, ns)) ||
	       nla_put_u32(skb, SBO_A_TID, task_pid_nr_ns(task, ns)) ||
	       sbo_put_text(skb, SBO_A_COMM, task->comm, sizeof(task->comm));
}

int sbo_put_scenarios(struct sk_buff *skb, const struct sbo_names *names, u32 active, u32 holds)
{
	unsigned int i;

	for (i = 0; i < names->nr_scenarios; i++) {
		struct nlattr *nest = nla_nest_start(skb, SBO_A_SCENARIO);

		if (!nest || nla_put_string(skb, SBO_A_NAME, names->scenarios[i]) ||
		    sbo_put_flag(skb, SBO_A_ACTIVE, active & BIT(i)) ||
		    sbo_put_flag(skb, SBO_A_HOLDS, holds & BIT(i)))
			return -EMSGSIZE;
		nla_nest_end(skb, nest);
	}
	return 0;
}

int sbo_put_choice(struct sk_buff *skb, const struct sbo_choice *untrusted)
{
	struct nlattr *nest = nla_nest_start(skb, SBO_A_CHOICE);

	if (!nest ||
	    sbo_put_text(skb, SBO_A_NAME, untrusted->function, sizeof(untrusted->function)) ||
	    sbo_put_text(skb, SBO_A_VERSION, untrusted->version, sizeof(untrusted->version)) ||
	    nla_put_u32(skb, SBO_A_GAIN, READ_ONCE(untrusted->gain_permille)) ||
	    nla_put_u32(skb, SBO_A_SWITCHES, READ_ONCE(untrusted->switches)))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}
