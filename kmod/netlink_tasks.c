// SPDX-License-Identifier: GPL-2.0
/* SBO_CMD_GET_TASKS. */
#include <linux/cred.h>
#include <linux/sched/task.h>

#include "main.h"
#include "netlink.h"
#include "rules.h"
#include "settings.h"
#include "slot.h"

/* The viewer is whoever asked, not whoever later reads from the socket. */
struct sbo_dump {
	struct sbo_viewer viewer;
	unsigned long next_id;
};

static_assert(sizeof(struct sbo_dump) <= sizeof_field(struct netlink_callback, ctx));

struct sbo_dump_entry {
	struct sbo_slot *slot;
	struct task_struct *task;
	struct pid_namespace *pid_ns;
};

static struct sbo_dump *sbo_dump_of(struct netlink_callback *cb)
{
	return (struct sbo_dump *)cb->ctx;
}

static struct task_struct *sbo_get_visible_task(const struct sbo_viewer *viewer,
						const struct sbo_slot *slot)
{
	struct task_struct *task = sbo_slot_get_task(slot);

	if (task && !sbo_viewer_may_see(viewer, task)) {
		put_task_struct(task);
		return NULL;
	}
	return task;
}

/* Needs sbo_lock. */
unsigned int sbo_count_attached(const struct sbo_viewer *viewer)
{
	unsigned int count = 0;
	struct sbo_slot *slot;
	unsigned long id;

	xa_for_each(&sbo_slots, id, slot) {
		struct task_struct *task = sbo_get_visible_task(viewer, slot);

		if (task) {
			count += READ_ONCE(slot->state) == SBO_STATE_ATTACHED;
			put_task_struct(task);
		}
		cond_resched();
	}
	return count;
}

static int sbo_put_readings(struct sk_buff *skb, const struct sbo_names *names,
			    const struct sbo_sample *sample)
{
	unsigned int i;

	for (i = 0; i < names->nr_counters; i++) {
		struct nlattr *nest = nla_nest_start(skb, SBO_A_READING);

		if (!nest || nla_put_string(skb, SBO_A_NAME, names->counters[i]) ||
		    (sample->valid & BIT(i) && sbo_put_u64(skb, SBO_A_VALUE, sample->counters[i])))
			return -EMSGSIZE;
		nla_nest_end(skb, nest);
	}
	return 0;
}

static int sbo_put_signals(struct sk_buff *skb, struct sbo_slot *slot)
{
	const struct sbo_names *names = &sbo_rules_in_force()->names;
	struct sbo_sample sample;
	u32 state, tick_ns;

	raw_spin_lock_irq(&slot->lock);
	state = slot->state;
	tick_ns = slot->tick_ns;
	sample = slot->sample;
	raw_spin_unlock_irq(&slot->lock);

	return nla_put_u32(skb, SBO_A_STATE, state) || nla_put_u32(skb, SBO_A_TICK_NS, tick_ns) ||
	       sbo_put_u64(skb, SBO_A_TICKS, sample.ticks) ||
	       sbo_put_u64(skb, SBO_A_TIME_NS, sample.time_ns) ||
	       sbo_put_readings(skb, names, &sample) ||
	       sbo_put_scenarios(skb, names, sample.active, sample.holds);
}

static int sbo_put_notes(struct sk_buff *skb, const struct sbo_notes *untrusted)
{
	u32 nr_choices = READ_ONCE(untrusted->nr_choices);
	u32 policy = READ_ONCE(untrusted->policy);
	u32 phase = READ_ONCE(untrusted->phase);
	unsigned int i;

	if ((policy < SBO_NR_POLICY_IDS && nla_put_u32(skb, SBO_A_NOTED_POLICY, policy)) ||
	    (phase < SBO_NR_PHASE_IDS && nla_put_u32(skb, SBO_A_PHASE, phase)))
		return -EMSGSIZE;

	for (i = 0; i < nr_choices && i < SBO_MAX_CHOICES; i++) {
		if (sbo_put_choice(skb, &untrusted->choices[i]))
			return -EMSGSIZE;
	}
	return 0;
}

static int sbo_fill_task(struct sk_buff *skb, const void *data)
{
	const struct sbo_dump_entry *entry = data;
	uid_t uid = from_kuid_munged(current_user_ns(), task_uid(entry->task));
	struct sbo_slot *slot = entry->slot;

	if (sbo_put_thread(skb, entry->task, entry->pid_ns) || nla_put_u32(skb, SBO_A_UID, uid) ||
	    sbo_put_settings(skb, sbo_settings_of(slot->process)) || sbo_put_signals(skb, slot) ||
	    sbo_put_notes(skb, &slot->page->notes))
		return -EMSGSIZE;
	return 0;
}

int sbo_get_tasks_start(struct netlink_callback *cb)
{
	sbo_viewer_init(&sbo_dump_of(cb)->viewer, cb->skb);
	cb->min_dump_alloc = SBO_MESSAGE_SIZE;
	return 0;
}

int sbo_get_tasks(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct sbo_dump *dump = sbo_dump_of(cb);
	struct sbo_dump_entry entry = { .pid_ns = dump->viewer.pid_ns };
	unsigned long id;
	int err = 0;

	mutex_lock(&sbo_lock);
	xa_for_each_start(&sbo_slots, id, entry.slot, dump->next_id) {
		entry.task = sbo_get_visible_task(&dump->viewer, entry.slot);
		if (entry.task) {
			err = sbo_message_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq,
					      NLM_F_MULTI, SBO_CMD_GET_TASKS, sbo_fill_task,
					      &entry);
			put_task_struct(entry.task);
		}
		if (err)
			break;
		dump->next_id = id + 1;
		cond_resched();
	}
	mutex_unlock(&sbo_lock);

	return skb->len ?: err;
}

int sbo_get_tasks_done(struct netlink_callback *cb)
{
	sbo_viewer_release(&sbo_dump_of(cb)->viewer);
	return 0;
}
