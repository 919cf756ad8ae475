// SPDX-License-Identifier: GPL-2.0
/* The limit on each user's slots, and so on their pages, timers and counters. */
#include <linux/cred.h>
#include <linux/hashtable.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>
#include <linux/spinlock.h>
#include <linux/user_namespace.h>

#include "quota.h"

static unsigned int max_user_slots = 4096;
module_param(max_user_slots, uint, 0644);
MODULE_PARM_DESC(max_user_slots, "Slots that one user may have at a time (default 4096)");

struct sbo_quota {
	struct hlist_node node;
	kuid_t user;
	unsigned int slots;
};

static DEFINE_HASHTABLE(sbo_quotas, 6);
static DEFINE_SPINLOCK(sbo_quotas_lock);

/* A user namespace can hold many ids, so its slots count against whoever made it. */
static kuid_t sbo_quota_user(void)
{
	struct user_namespace *ns;
	kuid_t user = current_uid();

	for (ns = current_user_ns(); ns->parent; ns = ns->parent)
		user = ns->owner;
	return user;
}

static struct sbo_quota *sbo_quota_find(kuid_t user)
{
	struct sbo_quota *quota;

	hash_for_each_possible(sbo_quotas, quota, node, __kuid_val(user)) {
		if (uid_eq(quota->user, user))
			return quota;
	}
	return NULL;
}

/**
 * sbo_quota_charge() - count one slot against the current user
 *
 * Return: what to give sbo_quota_uncharge(), or an ERR_PTR(): -EDQUOT at the limit.
 */
struct sbo_quota *sbo_quota_charge(void)
{
	struct sbo_quota *spare = kzalloc(sizeof(*spare), GFP_KERNEL_ACCOUNT);
	kuid_t user = sbo_quota_user();
	struct sbo_quota *quota;

	if (!spare)
		return ERR_PTR(-ENOMEM);

	spin_lock(&sbo_quotas_lock);
	quota = sbo_quota_find(user) ?: spare;
	if (quota->slots >= READ_ONCE(max_user_slots)) {
		quota = ERR_PTR(-EDQUOT);
	} else if (!quota->slots++) {
		quota->user = user;
		hash_add(sbo_quotas, &quota->node, __kuid_val(user));
	}
	spin_unlock(&sbo_quotas_lock);

	if (quota != spare)
		kfree(spare);
	return quota;
}

void sbo_quota_uncharge(struct sbo_quota *quota)
{
	spin_lock(&sbo_quotas_lock);
	if (!--quota->slots) {
		hash_del(&quota->node);
		kfree(quota);
	}
	spin_unlock(&sbo_quotas_lock);
}
