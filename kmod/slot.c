// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a slot, and all writes to its page.
 *
 *   DETACHED --ring--> PENDING --worker--> ATTACHED --exit, or long sleep--> DETACHED
 *                         |                   |
 *                         +---no memory-------+--too many context switches--> RESTING
 *
 * RESTING becomes DETACHED after a while, and new rules make ATTACHED into PENDING. Rings,
 * ticks and netlink only change the state; the worker then starts or stops the ticker.
 */
#include <linux/hashtable.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "main.h"
#include "netlink.h"
#include "quota.h"
#include "settings.h"
#include "slot.h"
#include "ticker.h"

/* How often the worker looks at a slot that is not detached. */
#define SBO_CHECK_JIFFIES HZ
#define SBO_REST_JIFFIES HZ
#define SBO_IDLE_JIFFIES (3 * HZ)

static_assert(sizeof(struct sbo_page) <= PAGE_SIZE);

DEFINE_XARRAY_ALLOC(sbo_slots);
static DEFINE_HASHTABLE(sbo_slots_by_thread, 10);

/* seqcount_t will not do: it would count on from whatever the program had written there. */
static void sbo_page_begin(struct sbo_slot *slot)
{
	lockdep_assert_held(&slot->lock);

	WRITE_ONCE(slot->page->seq, ++slot->seq);
	smp_wmb(); /* Pairs with the fence before the reader's second look at seq. */
}

static void sbo_page_end(struct sbo_slot *slot)
{
	struct sbo_page *page = slot->page;

	WRITE_ONCE(page->state, slot->state);
	WRITE_ONCE(page->tick_ns, slot->tick_ns);
	page->sample = slot->sample;
	/* Pairs with the reader's first load of seq. */
	smp_store_release(&page->seq, ++slot->seq);
}

static bool sbo_state_ticks(enum sbo_state state)
{
	return state == SBO_STATE_PENDING || state == SBO_STATE_ATTACHED;
}

static void sbo_slot_kick(struct sbo_slot *slot)
{
	lockdep_assert_held(&slot->lock);

	if (!slot->closed)
		mod_delayed_work(sbo_workqueue, &slot->work, 0);
}

/* For use between sbo_page_begin() and sbo_page_end(). */
static void sbo_slot_begin_epoch(struct sbo_slot *slot, enum sbo_state state)
{
	slot->sample = (struct sbo_sample){ .epoch = slot->sample.epoch + 1 };
	slot->news.nr_scenario_changes = 0;
	slot->state = state;
	slot->since = jiffies;
	sbo_slot_kick(slot);
}

static void sbo_slot_enter(struct sbo_slot *slot, enum sbo_state state)
{
	sbo_page_begin(slot);
	sbo_slot_begin_epoch(slot, state);
	sbo_page_end(slot);
}

static u32 sbo_slot_wanted_period(const struct sbo_slot *slot)
{
	return sbo_tick_period(READ_ONCE(slot->page->notes.tick_ns));
}

static void sbo_slot_notice_news(struct sbo_slot *slot, const struct sbo_sample *sample)
{
	u32 head = READ_ONCE(slot->page->notes.head);
	u32 nr_switches = head - slot->news.ring_head;
	bool changed = sample->holds != slot->sample.holds;
	struct sbo_news *news = &slot->news;

	news->ring_head = head;
	if (!(nr_switches || changed) || !sbo_events_wanted())
		return;

	news->clock_ns = ktime_get_ns();
	news->nr_switches += nr_switches;
	news->nr_scenario_changes += changed;
	news->holds = sample->holds;
	news->active = sample->active;
	sbo_slot_kick(slot);
}

static void sbo_slot_take_sample(struct sbo_slot *slot, const struct sbo_ticker *ticker)
{
	sbo_slot_notice_news(slot, &ticker->sample);

	sbo_page_begin(slot);
	slot->sample = ticker->sample;
	slot->tick_ns = READ_ONCE(ticker->period_ns);
	slot->since = jiffies;
	sbo_page_end(slot);

	if (ticker->too_costly)
		sbo_slot_enter(slot, SBO_STATE_RESTING);
	else if (slot->tick_ns != sbo_slot_wanted_period(slot))
		sbo_slot_kick(slot);
}

static void sbo_slot_tick(struct sbo_ticker *ticker)
{
	struct sbo_slot *slot = ticker->owner;

	/* remove_on_exec misses a ticker that the worker created just after the exec. */
	if (current->mm != slot->mm)
		return;

	raw_spin_lock(&slot->lock);
	if (slot->state == SBO_STATE_ATTACHED && slot->sample.epoch == ticker->sample.epoch)
		sbo_slot_take_sample(slot, ticker);
	raw_spin_unlock(&slot->lock);
}

/**
 * sbo_slot_get_task() - find a slot's thread
 * @slot: the slot
 *
 * Return: a new reference, or NULL if nobody has rung, the thread has exited or called
 * exec, or the slot has been unmapped.
 */
struct task_struct *sbo_slot_get_task(const struct sbo_slot *slot)
{
	struct task_struct *task;

	lockdep_assert_held(&sbo_lock);

	if (READ_ONCE(slot->closed))
		return NULL;

	task = get_pid_task(slot->thread, PIDTYPE_PID);
	if (task && READ_ONCE(task->mm) != slot->mm) {
		put_task_struct(task);
		return NULL;
	}
	return task;
}

/* The changes of state that only time brings. */
static void sbo_slot_expire(struct sbo_slot *slot, bool has_thread)
{
	bool expired;

	if (slot->state == SBO_STATE_DETACHED)
		return;

	if (slot->state == SBO_STATE_RESTING)
		expired = time_is_before_eq_jiffies(slot->since + SBO_REST_JIFFIES);
	else
		expired = slot->state == SBO_STATE_ATTACHED &&
			  time_is_before_eq_jiffies(slot->since + SBO_IDLE_JIFFIES);

	if (expired || !has_thread)
		sbo_slot_enter(slot, SBO_STATE_DETACHED);
}

/**
 * struct sbo_order - a consistent view of a slot, for the worker to act on without locks
 * @task: its thread, or NULL
 * @rules: those in force
 * @state: its state
 * @epoch: changes if any of the above does
 * @news: taken from the slot
 */
struct sbo_order {
	struct task_struct *task;
	struct sbo_rules *rules;
	enum sbo_state state;
	u32 epoch;
	struct sbo_news news;
};

static void sbo_slot_take_order(struct sbo_slot *slot, struct sbo_order *order)
{
	mutex_lock(&sbo_lock);
	order->task = sbo_slot_get_task(slot);
	order->rules = sbo_rules_get(sbo_rules_in_force());

	raw_spin_lock_irq(&slot->lock);
	sbo_slot_expire(slot, order->task);
	order->state = slot->state;
	order->epoch = slot->sample.epoch;
	order->news = slot->news;
	slot->news.nr_switches = 0;
	slot->news.nr_scenario_changes = 0;
	if (slot->state != SBO_STATE_DETACHED)
		queue_delayed_work(sbo_workqueue, &slot->work, SBO_CHECK_JIFFIES);
	raw_spin_unlock_irq(&slot->lock);
	mutex_unlock(&sbo_lock);
}

static void sbo_slot_attach(struct sbo_slot *slot, const struct sbo_order *order)
{
	slot->ticker = sbo_ticker_create(order->task, order->rules, order->epoch,
					 sbo_slot_wanted_period(slot), sbo_slot_tick, slot);

	raw_spin_lock_irq(&slot->lock);
	/* Whatever began a newer epoch has queued the worker again. */
	if (slot->sample.epoch == order->epoch) {
		sbo_page_begin(slot);
		if (slot->ticker) {
			slot->state = SBO_STATE_ATTACHED;
			slot->tick_ns = slot->ticker->period_ns;
			slot->since = jiffies;
		} else {
			sbo_slot_begin_epoch(slot, SBO_STATE_RESTING);
		}
		sbo_page_end(slot);
	}
	raw_spin_unlock_irq(&slot->lock);
}

static void sbo_slot_work(struct work_struct *work)
{
	struct sbo_slot *slot = container_of(to_delayed_work(work), struct sbo_slot, work);
	struct sbo_order order;

	sbo_slot_take_order(slot, &order);

	if (slot->ticker && slot->ticker->sample.epoch != order.epoch) {
		sbo_ticker_destroy(slot->ticker);
		slot->ticker = NULL;
	}
	if (slot->ticker)
		sbo_ticker_maintain(slot->ticker, sbo_slot_wanted_period(slot));
	else if (order.state == SBO_STATE_PENDING)
		sbo_slot_attach(slot, &order);

	if (order.task) {
		sbo_events_send(slot, order.task, &order.rules->names, &order.news);
		put_task_struct(order.task);
	}
	sbo_rules_put(order.rules);
}

static void sbo_slot_publish_settings(struct sbo_slot *slot)
{
	const struct sbo_settings *settings = sbo_settings_of(slot->process);

	raw_spin_lock_irq(&slot->lock);
	sbo_page_begin(slot);
	slot->page->settings = *settings;
	sbo_page_end(slot);
	raw_spin_unlock_irq(&slot->lock);
}

static void sbo_slot_publish_rules(struct sbo_slot *slot)
{
	raw_spin_lock_irq(&slot->lock);
	sbo_page_begin(slot);
	slot->page->names = sbo_rules_in_force()->names;
	if (sbo_state_ticks(slot->state))
		sbo_slot_begin_epoch(slot, SBO_STATE_PENDING);
	sbo_page_end(slot);
	raw_spin_unlock_irq(&slot->lock);
}

/* Updates the pages of @process, or all pages if it is NULL. */
void sbo_slots_publish_settings(const struct pid *process)
{
	struct sbo_slot *slot;
	unsigned long id;

	xa_for_each(&sbo_slots, id, slot) {
		if (!process || slot->process == process)
			sbo_slot_publish_settings(slot);
		cond_resched();
	}
}

void sbo_slots_publish_rules(void)
{
	struct sbo_slot *slot;
	unsigned long id;

	xa_for_each(&sbo_slots, id, slot) {
		sbo_slot_publish_rules(slot);
		cond_resched();
	}
}

/* Only a ring makes a slot start ticking, so a "no" stays true while sbo_lock is held. */
static bool sbo_thread_ticks_elsewhere(const struct sbo_slot *slot)
{
	const struct sbo_slot *other;

	hash_for_each_possible(sbo_slots_by_thread, other, thread_node,
			       (unsigned long)slot->thread) {
		if (other != slot && other->thread == slot->thread &&
		    sbo_state_ticks(READ_ONCE(other->state)))
			return true;
	}
	return false;
}

static void sbo_slot_hand_over(struct sbo_slot *slot)
{
	raw_spin_lock_irq(&slot->lock);
	if (slot->thread)
		memset(&slot->page->notes, 0, sizeof(slot->page->notes));
	slot->news = (struct sbo_news){};
	sbo_slot_enter(slot, SBO_STATE_DETACHED);
	raw_spin_unlock_irq(&slot->lock);

	hash_del(&slot->thread_node);
	put_pid(slot->thread);
	slot->thread = get_pid(task_pid(current));
	hash_add(sbo_slots_by_thread, &slot->thread_node, (unsigned long)slot->thread);

	/* With CLONE_VM, another process can share the mapping. */
	put_pid(slot->process);
	slot->process = get_pid(task_tgid(current));
	sbo_slot_publish_settings(slot);
}

/**
 * sbo_slot_ring() - give a slot to the current thread, and have it attached
 * @slot: the slot
 * @next_doorbell: the offset to publish for the next ring
 */
void sbo_slot_ring(struct sbo_slot *slot, u32 next_doorbell)
{
	enum sbo_state state;

	mutex_lock(&sbo_lock);
	if (slot->thread != task_pid(current))
		sbo_slot_hand_over(slot);
	state = sbo_thread_ticks_elsewhere(slot) ? SBO_STATE_RESTING : SBO_STATE_PENDING;

	raw_spin_lock_irq(&slot->lock);
	sbo_page_begin(slot);
	WRITE_ONCE(slot->page->doorbell, next_doorbell);
	if (slot->state == SBO_STATE_DETACHED)
		sbo_slot_begin_epoch(slot, state);
	sbo_page_end(slot);
	raw_spin_unlock_irq(&slot->lock);
	mutex_unlock(&sbo_lock);
}

/**
 * sbo_slot_create() - make a detached slot in the current address space
 * @doorbell: the offset to publish for the first ring
 *
 * Return: the slot, or an ERR_PTR(): -EDQUOT if the user has too many.
 */
struct sbo_slot *sbo_slot_create(u32 doorbell)
{
	struct sbo_quota *quota = sbo_quota_charge();
	struct sbo_slot *slot;

	if (IS_ERR(quota))
		return ERR_CAST(quota);

	slot = kzalloc(sizeof(*slot), GFP_KERNEL_ACCOUNT);
	if (!slot)
		goto err_quota;

	slot->page = (void *)get_zeroed_page(GFP_KERNEL_ACCOUNT);
	if (!slot->page)
		goto err_slot;

	slot->page->doorbell = doorbell;
	slot->mm = current->mm;
	slot->quota = quota;
	slot->process = get_pid(task_tgid(current));
	slot->tick_ns = sbo_tick_period(0);
	raw_spin_lock_init(&slot->lock);
	INIT_DELAYED_WORK(&slot->work, sbo_slot_work);

	/* Outside sbo_lock, so that one user's reclaim does not hold up the others. */
	if (xa_alloc(&sbo_slots, &slot->id, slot, xa_limit_31b, GFP_KERNEL))
		goto err_page;

	mutex_lock(&sbo_lock);
	sbo_slot_publish_settings(slot);
	sbo_slot_publish_rules(slot);
	mutex_unlock(&sbo_lock);
	return slot;

err_page:
	put_pid(slot->process);
	free_page((unsigned long)slot->page);
err_slot:
	kfree(slot);
err_quota:
	sbo_quota_uncharge(quota);
	return ERR_PTR(-ENOMEM);
}

/* The mapping has gone. From now on the thread can attach elsewhere, and no work is queued. */
void sbo_slot_close(struct sbo_slot *slot)
{
	raw_spin_lock_irq(&slot->lock);
	WRITE_ONCE(slot->closed, true);
	sbo_slot_enter(slot, SBO_STATE_DETACHED);
	raw_spin_unlock_irq(&slot->lock);
}

/* Frees a closed slot. Calls perf. */
void sbo_slot_destroy(struct sbo_slot *slot)
{
	cancel_delayed_work_sync(&slot->work);
	if (slot->ticker)
		sbo_ticker_destroy(slot->ticker);

	mutex_lock(&sbo_lock);
	xa_erase(&sbo_slots, slot->id);
	hash_del(&slot->thread_node);
	mutex_unlock(&sbo_lock);

	put_pid(slot->thread);
	put_pid(slot->process);
	free_page((unsigned long)slot->page);
	sbo_quota_uncharge(slot->quota);
	kfree(slot);
}
