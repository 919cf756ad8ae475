/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The netlink family, as the UAPI header describes it. Nothing here comes from sboctl. */
#ifndef CLIENT_CONTROL_H
#define CLIENT_CONTROL_H

#include <linux/perf_event.h>
#include <linux/sbo.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>

#include "process.h"

/* @error is 0 or a positive errno. */
struct reply {
	int error;
	bool explained; /* by an extended ack */
	size_t count;
	struct nl_msg **messages;
};

struct rule {
	const char *name;
	const char *numerator;
	const char *denominator;
	uint64_t enter;
	uint64_t leave;
	bool below;
};

/* NULL if the module is not loaded. */
struct nl_sock *control_open(void);
struct nl_msg *request_new(enum sbo_cmd command);
/* These three free the request. */
struct reply call_on(struct nl_sock *socket, struct nl_msg *request);
struct reply call(struct nl_msg *request);
/* Returns 0 or a positive errno. */
int call_status(struct nl_msg *request);
void reply_free(struct reply *reply);

int events_join(struct nl_sock *socket);
/* All that have arrived once none has for a while; @error is set if the socket overflowed. */
struct reply events_receive(struct nl_sock *socket);

enum sbo_cmd message_command(struct nl_msg *message);
/* The @index'th attribute of that type, or NULL. */
struct nlattr *nth_attribute(struct nl_msg *message, enum sbo_attr type, unsigned int index);
struct nlattr *attribute(struct nl_msg *message, enum sbo_attr type);
struct nlattr *member(const struct nlattr *nest, enum sbo_attr type);
uint64_t number(const struct nlattr *attr);
const char *text(const struct nlattr *attr);

void put_counter(struct nl_msg *request, const char *name, uint32_t type, uint64_t config);
void put_rule(struct nl_msg *request, const struct rule *rule);

/* A @pid of 0 is the system. */
struct nl_msg *policy_request(pid_t pid, enum sbo_policy_id policy);
struct reply get_policy(pid_t pid);
int set_rule(const struct rule *rule);
/* The thread's entry in a dump, or NULL. */
struct nl_msg *find_task(pid_t tid);
/* The settings and rules of a freshly loaded module. */
void reset_module(void);

#endif
