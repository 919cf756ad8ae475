// SPDX-License-Identifier: GPL-3.0-or-later
#include <poll.h>
#include <stdlib.h>

#include "control.h"

#define REQUEST_BYTES 16384
#define QUIET_MS 300

static int family;

struct nl_sock *control_open(void)
{
	struct nl_sock *socket = nl_socket_alloc();
	const int on = 1;

	must(socket && !genl_connect(socket));
	family = genl_ctrl_resolve(socket, SBO_GENL_NAME);
	if (family < 0) {
		nl_socket_free(socket);
		return NULL;
	}
	must(!setsockopt(nl_socket_get_fd(socket), SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on)));
	nl_socket_disable_seq_check(socket);
	return socket;
}

/* call_on() fills in the family, which changes when the module is reloaded. */
struct nl_msg *request_new(enum sbo_cmd command)
{
	struct nl_msg *request = nlmsg_alloc_size(REQUEST_BYTES);
	int flags = command == SBO_CMD_GET_TASKS ? NLM_F_DUMP : 0;

	must(request);
	genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, 0, 0, flags, command, SBO_GENL_VERSION);
	return request;
}

static int keep_message(struct nl_msg *message, void *data)
{
	struct reply *reply = data;

	reply->messages = reallocarray(reply->messages, reply->count + 1, sizeof(message));
	must(reply->messages);
	nlmsg_get(message);
	reply->messages[reply->count++] = message;
	return NL_OK;
}

static int keep_error(struct sockaddr_nl *peer __attribute__((unused)), struct nlmsgerr *error,
		      void *data)
{
	const struct nlmsghdr *header = (struct nlmsghdr *)((char *)error - NLMSG_HDRLEN);
	struct reply *reply = data;

	reply->error = -error->error;
	reply->explained = header->nlmsg_flags & NLM_F_ACK_TLVS;
	return NL_STOP;
}

static int note_end(struct nl_msg *message __attribute__((unused)), void *ended)
{
	*(bool *)ended = true;
	return NL_STOP;
}

struct reply call_on(struct nl_sock *socket, struct nl_msg *request)
{
	struct reply reply = {};
	bool ended = false;

	nl_socket_modify_cb(socket, NL_CB_VALID, NL_CB_CUSTOM, keep_message, &reply);
	nl_socket_modify_cb(socket, NL_CB_ACK, NL_CB_CUSTOM, note_end, &ended);
	nl_socket_modify_cb(socket, NL_CB_FINISH, NL_CB_CUSTOM, note_end, &ended);
	nl_socket_modify_err_cb(socket, NL_CB_CUSTOM, keep_error, &reply);

	nlmsg_hdr(request)->nlmsg_type = family;
	if (nl_send_auto(socket, request) < 0)
		reply.error = ECOMM;
	nlmsg_free(request);
	while (!ended && !reply.error) {
		if (nl_recvmsgs_default(socket) < 0 && !reply.error)
			reply.error = ECOMM;
	}
	return reply;
}

struct reply call(struct nl_msg *request)
{
	struct nl_sock *socket = control_open();
	struct reply reply;

	must(socket);
	reply = call_on(socket, request);
	nl_socket_free(socket);
	return reply;
}

int call_status(struct nl_msg *request)
{
	struct reply reply = call(request);

	reply_free(&reply);
	return reply.error;
}

void reply_free(struct reply *reply)
{
	while (reply->count)
		nlmsg_free(reply->messages[--reply->count]);
	free(reply->messages);
	reply->messages = NULL;
}

int events_join(struct nl_sock *socket)
{
	int group = genl_ctrl_resolve_grp(socket, SBO_GENL_NAME, SBO_GENL_GROUP_EVENTS);

	return group < 0 ? group : nl_socket_add_membership(socket, group);
}

struct reply events_receive(struct nl_sock *socket)
{
	struct pollfd wanted = { .fd = nl_socket_get_fd(socket), .events = POLLIN };
	struct reply reply = {};

	nl_socket_modify_cb(socket, NL_CB_VALID, NL_CB_CUSTOM, keep_message, &reply);
	while (poll(&wanted, 1, QUIET_MS) > 0) {
		if (nl_recvmsgs_default(socket) < 0)
			reply.error = ENOBUFS;
	}
	return reply;
}

enum sbo_cmd message_command(struct nl_msg *message)
{
	return genlmsg_hdr(nlmsg_hdr(message))->cmd;
}

struct nlattr *nth_attribute(struct nl_msg *message, enum sbo_attr type, unsigned int index)
{
	struct genlmsghdr *header = genlmsg_hdr(nlmsg_hdr(message));
	struct nlattr *attr;
	int rest;

	nla_for_each_attr(attr, genlmsg_attrdata(header, 0), genlmsg_attrlen(header, 0), rest) {
		if (nla_type(attr) == (int)type && !index--)
			return attr;
	}
	return NULL;
}

struct nlattr *attribute(struct nl_msg *message, enum sbo_attr type)
{
	must(message);
	return nth_attribute(message, type, 0);
}

struct nlattr *member(const struct nlattr *nest, enum sbo_attr type)
{
	must(nest);
	return nla_find(nla_data(nest), nla_len(nest), type);
}

uint64_t number(const struct nlattr *attr)
{
	must(attr);
	return nla_len(attr) == sizeof(uint64_t) ? nla_get_u64(attr) : nla_get_u32(attr);
}

const char *text(const struct nlattr *attr)
{
	must(attr);
	return nla_get_string(attr);
}

void put_counter(struct nl_msg *request, const char *name, uint32_t type, uint64_t config)
{
	struct nlattr *nest = nla_nest_start(request, SBO_A_COUNTER | NLA_F_NESTED);

	nla_put_string(request, SBO_A_NAME, name);
	nla_put_u32(request, SBO_A_TYPE, type);
	nla_put_u64(request, SBO_A_CONFIG, config);
	nla_nest_end(request, nest);
}

void put_rule(struct nl_msg *request, const struct rule *rule)
{
	struct nlattr *nest = nla_nest_start(request, SBO_A_RULE | NLA_F_NESTED);

	nla_put_string(request, SBO_A_NAME, rule->name);
	if (rule->numerator)
		nla_put_string(request, SBO_A_NUMERATOR, rule->numerator);
	if (rule->denominator)
		nla_put_string(request, SBO_A_DENOMINATOR, rule->denominator);
	nla_put_u64(request, SBO_A_ENTER, rule->enter);
	nla_put_u64(request, SBO_A_LEAVE, rule->leave);
	if (rule->below)
		nla_put_flag(request, SBO_A_BELOW);
	nla_nest_end(request, nest);
}

struct nl_msg *policy_request(pid_t pid, enum sbo_policy_id policy)
{
	struct nl_msg *request = request_new(SBO_CMD_SET_POLICY);

	if (pid)
		nla_put_u32(request, SBO_A_PID, pid);
	nla_put_u32(request, SBO_A_POLICY, policy);
	return request;
}

struct reply get_policy(pid_t pid)
{
	struct nl_msg *request = request_new(SBO_CMD_GET_POLICY);

	if (pid)
		nla_put_u32(request, SBO_A_PID, pid);
	return call(request);
}

int set_rule(const struct rule *rule)
{
	struct nl_msg *request = request_new(SBO_CMD_SET_RULES);

	put_rule(request, rule);
	return call_status(request);
}

struct nl_msg *find_task(pid_t tid)
{
	struct reply reply = call(request_new(SBO_CMD_GET_TASKS));
	struct nl_msg *found = NULL;

	must(!reply.error);
	for (size_t i = 0; i < reply.count && !found; i++) {
		if (number(attribute(reply.messages[i], SBO_A_TID)) == (uint64_t)tid) {
			found = reply.messages[i];
			nlmsg_get(found);
		}
	}
	reply_free(&reply);
	return found;
}

void reset_module(void)
{
	must(!call_status(policy_request(0, SBO_POLICY_ID_ADAPTIVE)));
	must(!call_status(request_new(SBO_CMD_SET_RULES)));
}
