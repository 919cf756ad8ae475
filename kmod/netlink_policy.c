// SPDX-License-Identifier: GPL-2.0
/* SBO_CMD_GET_POLICY and SBO_CMD_SET_POLICY. */
#include <linux/pid_namespace.h>
#include <linux/sched/task.h>

#include "main.h"
#include "netlink.h"
#include "settings.h"
#include "slot.h"
#include "ticker.h"

/**
 * struct sbo_subject - whom a request is about
 * @viewer: who asks
 * @process: the process that it names, or NULL for the system
 * @foreign: events will not reach the sender, or their ids mean nothing there
 */
struct sbo_subject {
	struct sbo_viewer viewer;
	struct pid *process;
	bool foreign;
};

static void sbo_subject_release(struct sbo_subject *subject)
{
	put_pid(subject->process);
	sbo_viewer_release(&subject->viewer);
}

static int sbo_subject_init(struct sbo_subject *subject, const struct sk_buff *request,
			    struct genl_info *info)
{
	const struct nlattr *pid = info->attrs[SBO_A_PID];
	struct task_struct *task;
	bool visible;

	sbo_viewer_init(&subject->viewer, request);
	subject->foreign =
		subject->viewer.pid_ns != &init_pid_ns || !net_eq(genl_info_net(info), &init_net);
	subject->process = NULL;
	if (!pid)
		return 0;

	subject->process = find_get_pid(nla_get_u32(pid));
	task = get_pid_task(subject->process, PIDTYPE_TGID);
	visible = task && sbo_viewer_may_see(&subject->viewer, task);
	if (task)
		put_task_struct(task);
	if (visible)
		return 0;

	sbo_subject_release(subject);
	NL_SET_ERR_MSG_ATTR(info->extack, pid, "no such process, or it is not yours to see");
	return -ESRCH;
}

static int sbo_fill_policy(struct sk_buff *skb, const void *data)
{
	const struct sbo_subject *subject = data;

	if (sbo_put_settings(skb, sbo_settings_of(subject->process)) ||
	    nla_put_u32(skb, SBO_A_TICK_NS, sbo_tick_period(0)) ||
	    nla_put_u32(skb, SBO_A_NR_ATTACHED, sbo_count_attached(&subject->viewer)) ||
	    sbo_put_flag(skb, SBO_A_FOREIGN_PIDS, subject->foreign))
		return -EMSGSIZE;
	return 0;
}

int sbo_get_policy(struct sk_buff *request, struct genl_info *info)
{
	struct sbo_subject subject;
	int err;

	err = sbo_subject_init(&subject, request, info);
	if (err)
		return err;

	err = sbo_reply(info, sbo_fill_policy, &subject);
	sbo_subject_release(&subject);
	return err;
}

static int sbo_parse_settings(struct genl_info *info, struct sbo_settings *settings)
{
	struct nlattr **attrs = info->attrs;

	if (!attrs[SBO_A_POLICY]) {
		if (attrs[SBO_A_PID] && !attrs[SBO_A_VERSION] && !attrs[SBO_A_T1_NS] &&
		    !attrs[SBO_A_T2_NS] && !attrs[SBO_A_SCORE])
			return 0;
		GENL_SET_ERR_MSG(info, "the policy is missing");
		return -EINVAL;
	}

	settings->policy = nla_get_u32(attrs[SBO_A_POLICY]);
	if ((settings->policy == SBO_POLICY_ID_PIN) != !!attrs[SBO_A_VERSION]) {
		GENL_SET_ERR_MSG(info, "pin needs a version, and no other policy takes one");
		return -EINVAL;
	}

	if (attrs[SBO_A_VERSION])
		nla_strscpy(settings->version, attrs[SBO_A_VERSION], sizeof(settings->version));
	if (attrs[SBO_A_T1_NS])
		settings->t1_ns = nla_get_u64(attrs[SBO_A_T1_NS]);
	if (attrs[SBO_A_T2_NS])
		settings->t2_ns = nla_get_u64(attrs[SBO_A_T2_NS]);
	if (attrs[SBO_A_SCORE])
		settings->score = nla_get_u32(attrs[SBO_A_SCORE]);
	return 0;
}

int sbo_set_policy(struct sk_buff *request, struct genl_info *info)
{
	struct sbo_settings settings = {};
	struct sbo_subject subject;
	int err;

	err = sbo_require_admin(request, info) ?: sbo_parse_settings(info, &settings);
	if (err)
		return err;

	err = sbo_subject_init(&subject, request, info);
	if (err)
		return err;

	mutex_lock(&sbo_lock);
	if (info->attrs[SBO_A_POLICY])
		err = sbo_settings_set(subject.process, &settings);
	else
		sbo_settings_unset(subject.process);
	if (!err)
		sbo_slots_publish_settings(subject.process);
	mutex_unlock(&sbo_lock);

	if (err == -ENOSPC)
		GENL_SET_ERR_MSG(
			info,
			__stringify(
				SBO_MAX_OVERRIDES) " processes already have settings of their own");
	sbo_subject_release(&subject);
	return err;
}
