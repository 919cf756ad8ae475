/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SBO_SLOT_H
#define SBO_SLOT_H

#include <linux/sbo.h>
#include <linux/sched.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

/**
 * struct sbo_news - what ticks have noticed, and listeners have yet to hear
 * @clock_ns: when the latest of it was noticed
 * @ring_head: the head of the program's ring, as the latest tick saw it
 * @nr_switches: the entries before that head
 * @nr_scenario_changes: how often the set of scenarios has changed
 * @holds: that set
 * @active: the rules that could be judged at the time
 */
struct sbo_news {
	u64 clock_ns;
	u32 ring_head;
	u32 nr_switches;
	u32 nr_scenario_changes;
	u32 holds;
	u32 active;
};

/**
 * struct sbo_slot - a page, and the thread that it tells about
 * @page: shared with the program. Only its notes are ever read, and they are not trusted.
 * @mm: the address space that maps it; only for comparing
 * @quota: who is charged for it
 * @id: its index in sbo_slots
 * @process: whose settings it shows. This and the next two are under sbo_lock.
 * @thread: who rang last, or NULL
 * @thread_node: in the table of slots by @thread
 * @lock: guards writes to @page, and the fields from here to @news
 * @closed: the mapping is gone
 * @seq: the true value of @page->seq
 * @state: likewise
 * @tick_ns: likewise
 * @sample: likewise. A ticker whose epoch is not this one's is ignored, and soon destroyed.
 * @since: in jiffies, the latest tick or change of state
 * @news: for the worker to send
 * @work: the worker, which brings @ticker into line with @state, and owns what follows
 * @ticker: NULL when there is none
 * @lost_events: events that could not be sent since the last that was
 */
struct sbo_slot {
	struct sbo_page *page;
	const struct mm_struct *mm;
	struct sbo_quota *quota;
	u32 id;

	struct pid *process;
	struct pid *thread;
	struct hlist_node thread_node;

	raw_spinlock_t lock;
	bool closed;
	u32 seq;
	enum sbo_state state;
	u32 tick_ns;
	struct sbo_sample sample;
	unsigned long since;
	struct sbo_news news;

	struct delayed_work work;
	struct sbo_ticker *ticker;
	u32 lost_events;
};

/* Every slot. One that is found under sbo_lock lasts while that is held. */
extern struct xarray sbo_slots;

struct sbo_slot *sbo_slot_create(u32 doorbell);
void sbo_slot_ring(struct sbo_slot *slot, u32 next_doorbell);
void sbo_slot_close(struct sbo_slot *slot);
void sbo_slot_destroy(struct sbo_slot *slot);

/* These need sbo_lock. */
struct task_struct *sbo_slot_get_task(const struct sbo_slot *slot);
void sbo_slots_publish_settings(const struct pid *process);
void sbo_slots_publish_rules(void);

#endif
