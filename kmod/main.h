/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the whole module shares. Locks nest in this order:
 *
 *   mmap_lock, then sbo_area.lock; or genl_mutex
 *     sbo_lock
 *       task_lock, or sbo_slot.lock
 *
 * perf takes mmap_lock inside its own locks, so it is never called under mmap_lock or
 * sbo_lock. That is why a worker, and not the fault handler, starts and stops ticks.
 */
#ifndef SBO_MAIN_H
#define SBO_MAIN_H

#include <linux/mutex.h>
#include <linux/workqueue.h>

/* Guards the settings, the rules in force, the set of slots, and whose each slot is. */
extern struct mutex sbo_lock;
extern struct workqueue_struct *sbo_workqueue;

#endif
