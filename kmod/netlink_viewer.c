// SPDX-License-Identifier: GPL-2.0
/* Who is an administrator, and who may see which task. */
#include <linux/cred.h>
#include <linux/pid_namespace.h>
#include <linux/sched/coredump.h>
#include <linux/sched/task.h>
#include <net/sock.h>

#include "netlink.h"

/* Containers are given CAP_NET_ADMIN for their own network, and not for the whole machine. */
static bool sbo_sender_is_admin(const struct sk_buff *request)
{
	return net_eq(sock_net(NETLINK_CB(request).sk), &init_net) &&
	       netlink_capable(request, CAP_NET_ADMIN);
}

int sbo_require_admin(const struct sk_buff *request, struct genl_info *info)
{
	if (sbo_sender_is_admin(request))
		return 0;

	GENL_SET_ERR_MSG(info, "changes must come from the initial network namespace");
	return -EPERM;
}

/* Must run in the sender's context. */
void sbo_viewer_init(struct sbo_viewer *viewer, const struct sk_buff *request)
{
	/* They differ if a set-uid program was made to write to someone else's socket. */
	bool own_socket = uid_eq(NETLINK_CB(request).sk->sk_uid, current_euid());

	viewer->pid_ns = get_pid_ns(task_active_pid_ns(current));
	viewer->user = own_socket ? current_euid() : INVALID_UID;
	viewer->admin = sbo_sender_is_admin(request);
}

void sbo_viewer_release(struct sbo_viewer *viewer)
{
	put_pid_ns(viewer->pid_ns);
}

static bool sbo_task_belongs_to(struct task_struct *task, kuid_t user)
{
	const struct cred *cred;
	bool belongs;

	rcu_read_lock();
	cred = __task_cred(task);
	belongs = uid_eq(cred->uid, user) && uid_eq(cred->euid, user) && uid_eq(cred->suid, user);
	rcu_read_unlock();
	return belongs;
}

static bool sbo_task_is_dumpable(struct task_struct *task)
{
	bool dumpable;

	task_lock(task);
	dumpable = task->mm && get_dumpable(task->mm) == SUID_DUMP_USER;
	task_unlock(task);
	return dumpable;
}

/* Follows ptrace_may_access(), which modules cannot call. */
bool sbo_viewer_may_see(const struct sbo_viewer *viewer, struct task_struct *task)
{
	if (!task_pid_nr_ns(task, viewer->pid_ns))
		return false;

	return viewer->admin ||
	       (sbo_task_belongs_to(task, viewer->user) && sbo_task_is_dumpable(task));
}
