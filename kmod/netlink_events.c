// SPDX-License-Identifier: GPL-2.0
/* Multicasting switches and scenario changes, and owning up to those that were lost. */
#include <linux/pid_namespace.h>

#include "netlink.h"
#include "slot.h"

/* Keeps events in the order of their numbers. */
static DEFINE_MUTEX(sbo_events_lock);
static u64 sbo_events_sent;

/**
 * struct sbo_event - one message
 * @slot: where it happened
 * @task: to whom
 * @names: of the scenarios
 * @news: when, and which scenarios hold
 * @choice: a copy of the ring's entry, or NULL if it is the scenarios that changed
 */
struct sbo_event {
	struct sbo_slot *slot;
	struct task_struct *task;
	const struct sbo_names *names;
	const struct sbo_news *news;
	const struct sbo_choice *choice;
};

/* Safe in the tick. */
bool sbo_events_wanted(void)
{
	return genl_has_listeners(&sbo_family, &init_net, SBO_GROUP_EVENTS);
}

static int sbo_fill_event(struct sk_buff *skb, const void *data)
{
	const struct sbo_event *event = data;
	const struct sbo_news *news = event->news;
	u32 lost = event->slot->lost_events;

	if (sbo_put_u64(skb, SBO_A_SEQ, sbo_events_sent) ||
	    (lost && nla_put_u32(skb, SBO_A_LOST, lost)) ||
	    sbo_put_u64(skb, SBO_A_CLOCK_NS, news->clock_ns) ||
	    sbo_put_thread(skb, event->task, &init_pid_ns))
		return -EMSGSIZE;

	if (event->choice)
		return sbo_put_choice(skb, event->choice);
	return sbo_put_scenarios(skb, event->names, news->active, news->holds);
}

static void sbo_event_send(const struct sbo_event *event, enum sbo_cmd command)
{
	struct sk_buff *skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);

	mutex_lock(&sbo_events_lock);
	if (skb && !sbo_message_put(skb, 0, 0, 0, command, sbo_fill_event, event)) {
		/* A listener whose socket is full learns of it from the gap in the numbers. */
		genlmsg_multicast(&sbo_family, skb, 0, SBO_GROUP_EVENTS, GFP_KERNEL);
		sbo_events_sent++;
		event->slot->lost_events = 0;
	} else {
		nlmsg_free(skb);
		event->slot->lost_events++;
	}
	mutex_unlock(&sbo_events_lock);
}

/* Fails if the program may have begun to overwrite the entry. */
static bool sbo_ring_read(const struct sbo_notes *notes, u32 position, struct sbo_choice *choice)
{
	smp_rmb(); /* Pairs with the program's release of the head that the tick saw. */
	*choice = notes->ring[position % SBO_RING_SIZE];
	smp_rmb(); /* The head is to be at least as new as the copy. */
	return READ_ONCE(notes->head) - position < SBO_RING_SIZE;
}

static void sbo_send_switches(struct sbo_event event)
{
	u32 kept = min_t(u32, event.news->nr_switches, SBO_RING_SIZE);
	struct sbo_slot *slot = event.slot;
	struct sbo_choice choice;

	event.choice = &choice;
	slot->lost_events += event.news->nr_switches - kept;

	for (; kept; kept--) {
		if (sbo_ring_read(&slot->page->notes, event.news->ring_head - kept, &choice))
			sbo_event_send(&event, SBO_CMD_SWITCH_EVENT);
		else
			slot->lost_events++;
	}
}

/* For the slot's worker alone. */
void sbo_events_send(struct sbo_slot *slot, struct task_struct *task, const struct sbo_names *names,
		     const struct sbo_news *news)
{
	const struct sbo_event event = { .slot = slot, .task = task, .names = names, .news = news };

	sbo_send_switches(event);

	if (news->nr_scenario_changes) {
		slot->lost_events += news->nr_scenario_changes - 1;
		sbo_event_send(&event, SBO_CMD_SCENARIO_EVENT);
	}
}
