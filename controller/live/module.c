// SPDX-License-Identifier: GPL-3.0-or-later
#include <errno.h>
#include <string.h>
#include <sys/socket.h>

#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>

#include "attributes.h"
#include "common/cli.h"
#include "fields.h"
#include "module.h"

/* Enough for the most rules and counters, with the longest names. */
#define REQUEST_BYTES 16384
#define EVENT_BUFFER_BYTES (1 << 20)

typedef struct nl_sock Socket;
typedef struct nl_msg Message;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Socket, nl_socket_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Message, nlmsg_free)

static bool netlink_error(GError **error, int status)
{
	return set_error(error, "cannot talk to sbo.ko: %s", nl_geterror(status));
}

static struct nl_sock *module_connect(int *family, GError **error)
{
	g_autoptr(Socket) socket = nl_socket_alloc();
	const int on = 1;

	*family = genl_connect(socket) ?: genl_ctrl_resolve(socket, SBO_GENL_NAME);
	if (*family < 0) {
		g_set_error(
			error, MODULE_ERROR, ENOPKG,
			"sbo.ko is not loaded, or is out of this container's reach. Load it with\n"
			"'sudo modprobe sbo', or see 'sboctl doctor'. Programs choose versions without it.");
		return NULL;
	}
	setsockopt(nl_socket_get_fd(socket), SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on));
	setsockopt(nl_socket_get_fd(socket), SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on));
	nl_socket_disable_seq_check(socket);
	return g_steal_pointer(&socket);
}

static json_t *decode(struct nl_msg *message)
{
	const struct genlmsghdr *header = genlmsg_hdr(nlmsg_hdr(message));

	return attributes_decode(genlmsg_attrdata(header, 0), genlmsg_attrlen(header, 0));
}

struct exchange {
	json_t *replies;
	GError *error;
	bool finished;
};

static int on_reply(struct nl_msg *message, void *data)
{
	struct exchange *exchange = data;
	unsigned int abi = genlmsg_hdr(nlmsg_hdr(message))->version;

	if (abi != SBO_GENL_VERSION) {
		g_set_error(
			&exchange->error, MODULE_ERROR, EPROTO,
			"sbo.ko has ABI %u, and this sboctl has %u; install both from one release",
			abi, SBO_GENL_VERSION);
		return NL_STOP;
	}
	json_array_append_new(exchange->replies, decode(message));
	return NL_OK;
}

static int on_end(struct nl_msg *message G_GNUC_UNUSED, void *data)
{
	struct exchange *exchange = data;

	exchange->finished = true;
	return NL_STOP;
}

static int on_refusal(struct sockaddr_nl *peer G_GNUC_UNUSED, struct nlmsgerr *refusal, void *data)
{
	struct nlmsghdr *header = (struct nlmsghdr *)((char *)refusal - NLMSG_HDRLEN);
	const struct nlattr *why = NULL;
	struct exchange *exchange = data;
	int code = -refusal->error;

	if (header->nlmsg_flags & NLM_F_ACK_TLVS)
		why = nlmsg_find_attr(header, sizeof(*refusal), NLMSGERR_ATTR_MSG);
	g_set_error(&exchange->error, MODULE_ERROR, code, "sbo.ko refused: %s%s",
		    why ? nla_get_string(why) : g_strerror(code),
		    code == EPERM ? "; run this as root, outside any container" : "");
	return NL_STOP;
}

json_t *module_call(enum sbo_cmd command, const json_t *request, GError **error)
{
	g_autoptr(Message) message = nlmsg_alloc_size(REQUEST_BYTES);
	g_autoptr(json_t) replies = json_array();
	struct exchange exchange = { .replies = replies };
	bool dump = command == SBO_CMD_GET_TASKS;
	g_autoptr(Socket) socket = NULL;
	int family, status;

	socket = module_connect(&family, error);
	if (!socket)
		return NULL;
	nl_socket_modify_cb(socket, NL_CB_VALID, NL_CB_CUSTOM, on_reply, &exchange);
	nl_socket_modify_cb(socket, NL_CB_ACK, NL_CB_CUSTOM, on_end, &exchange);
	nl_socket_modify_cb(socket, NL_CB_FINISH, NL_CB_CUSTOM, on_end, &exchange);
	nl_socket_modify_err_cb(socket, NL_CB_CUSTOM, on_refusal, &exchange);

	genlmsg_put(message, NL_AUTO_PORT, NL_AUTO_SEQ, family, 0, dump ? NLM_F_DUMP : 0, command,
		    SBO_GENL_VERSION);
	status = attributes_encode(message, request) ? nl_send_auto(socket, message) : -NLE_MSGSIZE;
	while (status >= 0 && !exchange.finished && !exchange.error)
		status = nl_recvmsgs_default(socket);

	if (exchange.error)
		g_propagate_error(error, exchange.error);
	else if (status < 0)
		netlink_error(error, status);
	else if (dump)
		return json_pack("{s:O}", "threads", replies);
	else
		return json_incref(json_array_get(replies, 0)) ?: json_object();
	return NULL;
}

struct listening {
	const struct module_listener *listener;
	int family;
	bool stopped;
	bool unloaded;
};

static int on_event(struct nl_msg *message, void *data)
{
	struct nlmsghdr *header = nlmsg_hdr(message);
	struct listening *listening = data;
	uint8_t command = genlmsg_hdr(header)->cmd;

	if (header->nlmsg_type == listening->family) {
		g_autoptr(json_t) event = decode(message);

		listening->stopped =
			!listening->listener->event(command, event, listening->listener->data);
	} else if (header->nlmsg_type == GENL_ID_CTRL && command == CTRL_CMD_DELFAMILY) {
		const struct nlattr *id = nlmsg_find_attr(header, GENL_HDRLEN, CTRL_ATTR_FAMILY_ID);

		listening->unloaded = id && nla_get_u16(id) == listening->family;
	}
	return listening->stopped || listening->unloaded ? NL_STOP : NL_OK;
}

bool module_listen(const struct module_listener *listener, GError **error)
{
	struct listening listening = { .listener = listener };
	g_autoptr(Socket) socket = module_connect(&listening.family, error);
	int events, families;

	if (!socket)
		return false;
	events = genl_ctrl_resolve_grp(socket, SBO_GENL_NAME, SBO_GENL_GROUP_EVENTS);
	families = genl_ctrl_resolve_grp(socket, "nlctrl", "notify");
	if (events < 0 || families < 0)
		return netlink_error(error, MIN(events, families));
	if (nl_socket_add_memberships(socket, events, families, 0))
		return set_error(
			error,
			"only root may watch every user's programs; use sudo, or 'sboctl top'");
	nl_socket_set_buffer_size(socket, EVENT_BUFFER_BYTES, 0);
	nl_socket_modify_cb(socket, NL_CB_VALID, NL_CB_CUSTOM, on_event, &listening);

	listener->ready(listener->data);
	while (!listening.stopped) {
		int status = nl_recvmsgs_default(socket);

		if (listening.unloaded)
			return set_error(error, "sbo.ko was unloaded");
		/* This is libnl's word for ENOBUFS. */
		if (status == -NLE_NOMEM)
			listener->overflow(listener->data);
		else if (status < 0)
			return netlink_error(error, status);
	}
	return true;
}

char *module_policy_name(const json_t *settings)
{
	const char *version = field_text(settings, "version");

	return g_strconcat(field_text(settings, "policy"), *version ? ":" : "", version, NULL);
}
