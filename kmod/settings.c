// SPDX-License-Identifier: GPL-2.0
/* The policy, T1 and T2: for the system, and for single processes. */
#include <linux/list.h>
#include <linux/slab.h>

#include "main.h"
#include "settings.h"

/* Holding the struct pid keeps these from passing to a process that reuses the number. */
struct sbo_override {
	struct list_head node;
	struct pid *process;
	struct sbo_settings settings;
};

static struct sbo_settings sbo_system_settings = {
	.generation = 1,
	.scope = SBO_SCOPE_SYSTEM,
	.policy = SBO_POLICY_ID_ADAPTIVE,
};

static u32 sbo_latest_generation = 1;
static LIST_HEAD(sbo_overrides);

static struct sbo_override *sbo_override_find(const struct pid *process)
{
	struct sbo_override *override;

	lockdep_assert_held(&sbo_lock);

	list_for_each_entry(override, &sbo_overrides, node) {
		if (override->process == process)
			return override;
	}
	return NULL;
}

static void sbo_override_destroy(struct sbo_override *override)
{
	list_del(&override->node);
	put_pid(override->process);
	kfree(override);
}

/* A module is not told of exits, so this forgets dead processes. Returns how many are left. */
static unsigned int sbo_overrides_prune(void)
{
	struct sbo_override *override, *next;
	unsigned int count = 0;

	list_for_each_entry_safe(override, next, &sbo_overrides, node) {
		if (pid_has_task(override->process, PIDTYPE_TGID))
			count++;
		else
			sbo_override_destroy(override);
	}
	return count;
}

static struct sbo_override *sbo_override_create(struct pid *process)
{
	struct sbo_override *override;

	if (sbo_overrides_prune() >= SBO_MAX_OVERRIDES)
		return ERR_PTR(-ENOSPC);

	override = kzalloc(sizeof(*override), GFP_KERNEL);
	if (!override)
		return ERR_PTR(-ENOMEM);
	override->process = get_pid(process);
	list_add(&override->node, &sbo_overrides);
	return override;
}

/* The settings in force for @process, or the system's if it is NULL. */
const struct sbo_settings *sbo_settings_of(const struct pid *process)
{
	const struct sbo_override *override = sbo_override_find(process);

	return override ? &override->settings : &sbo_system_settings;
}

/**
 * sbo_settings_set() - replace some settings
 * @process: whose, or NULL for the system's
 * @settings: the new ones. Their generation and scope are ignored.
 *
 * Return: 0, -ENOMEM, or -ENOSPC past SBO_MAX_OVERRIDES.
 */
int sbo_settings_set(struct pid *process, const struct sbo_settings *settings)
{
	struct sbo_settings *target = &sbo_system_settings;

	lockdep_assert_held(&sbo_lock);

	if (process) {
		struct sbo_override *override;

		override = sbo_override_find(process) ?: sbo_override_create(process);
		if (IS_ERR(override))
			return PTR_ERR(override);
		target = &override->settings;
	}

	*target = *settings;
	target->scope = process ? SBO_SCOPE_PROCESS : SBO_SCOPE_SYSTEM;
	target->generation = ++sbo_latest_generation;
	return 0;
}

void sbo_settings_unset(const struct pid *process)
{
	struct sbo_override *override = sbo_override_find(process);

	if (override)
		sbo_override_destroy(override);
}

void sbo_settings_exit(void)
{
	struct sbo_override *override, *next;

	list_for_each_entry_safe(override, next, &sbo_overrides, node)
		sbo_override_destroy(override);
}
