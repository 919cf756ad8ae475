/* SPDX-License-Identifier: GPL-2.0 */
/* The generic netlink family. Each heading names the file that holds what follows it. */
#ifndef SBO_NETLINK_H
#define SBO_NETLINK_H

#include <linux/sbo.h>
#include <net/genetlink.h>

struct sbo_news;
struct sbo_slot;

/* Holds any one message, with the most counters, rules and choices, and the longest names. */
#define SBO_MESSAGE_SIZE 7168

/* netlink.c */

extern struct genl_family sbo_family;

/* Fills in a message. Returns 0, or an error that stops it from being sent. */
typedef int sbo_fill_fn(struct sk_buff *skb, const void *data);

int sbo_message_put(struct sk_buff *skb, u32 port, u32 seq, int flags, enum sbo_cmd command,
		    sbo_fill_fn *fill, const void *data);
int sbo_reply(struct genl_info *info, sbo_fill_fn *fill, const void *data);

/* netlink_viewer.c */

/**
 * struct sbo_viewer - who sent a request, as far as that decides what they may see
 * @pid_ns: their namespace, of which this holds a reference
 * @user: their user, or INVALID_UID if that is in doubt
 * @admin: they see every user's tasks
 */
struct sbo_viewer {
	struct pid_namespace *pid_ns;
	kuid_t user;
	bool admin;
};

int sbo_require_admin(const struct sk_buff *request, struct genl_info *info);
void sbo_viewer_init(struct sbo_viewer *viewer, const struct sk_buff *request);
void sbo_viewer_release(struct sbo_viewer *viewer);
bool sbo_viewer_may_see(const struct sbo_viewer *viewer, struct task_struct *task);

/* netlink_put.c. Each returns nonzero if the message is full. */

int sbo_put_u64(struct sk_buff *skb, enum sbo_attr type, u64 value);
int sbo_put_flag(struct sk_buff *skb, enum sbo_attr type, bool set);
int sbo_put_settings(struct sk_buff *skb, const struct sbo_settings *settings);
int sbo_put_thread(struct sk_buff *skb, struct task_struct *task, struct pid_namespace *ns);
int sbo_put_scenarios(struct sk_buff *skb, const struct sbo_names *names, u32 active, u32 holds);
int sbo_put_choice(struct sk_buff *skb, const struct sbo_choice *untrusted);

/* netlink_policy.c */

int sbo_get_policy(struct sk_buff *request, struct genl_info *info);
int sbo_set_policy(struct sk_buff *request, struct genl_info *info);

/* netlink_rules.c */

int sbo_get_rules(struct sk_buff *request, struct genl_info *info);
int sbo_set_rules(struct sk_buff *request, struct genl_info *info);

/* netlink_tasks.c */

unsigned int sbo_count_attached(const struct sbo_viewer *viewer);
int sbo_get_tasks_start(struct netlink_callback *cb);
int sbo_get_tasks(struct sk_buff *skb, struct netlink_callback *cb);
int sbo_get_tasks_done(struct netlink_callback *cb);

/* netlink_events.c */

enum sbo_group {
	SBO_GROUP_EVENTS,
};

bool sbo_events_wanted(void);
void sbo_events_send(struct sbo_slot *slot, struct task_struct *task, const struct sbo_names *names,
		     const struct sbo_news *news);

#endif
