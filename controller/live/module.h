/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Requests to sbo.ko and events from it. attributes.c names the keys of the JSON. */
#ifndef SBOCTL_MODULE_H
#define SBOCTL_MODULE_H

#include <linux/sbo.h>

#include "common/output.h"

/* The codes of its errors are errno values. ENOPKG says that the module is out of reach. */
#define MODULE_ERROR g_quark_from_static_string("sboctl-module")

/*
 * Returns the reply, which is empty for a command that has none. That of
 * SBO_CMD_GET_TASKS has the list "threads". @request may be NULL.
 */
json_t *module_call(enum sbo_cmd command, const json_t *request, GError **error);

/**
 * struct module_listener - what to do with events
 * @ready: from now on none is missed without notice
 * @event: takes one; returns false to stop listening
 * @overflow: some were dropped, because they came faster than they were read
 * @data: passed to each
 */
struct module_listener {
	void (*ready)(void *data);
	bool (*event)(enum sbo_cmd command, json_t *event, void *data);
	void (*overflow)(void *data);
	void *data;
};

bool module_listen(const struct module_listener *listener, GError **error);

/* The policy of a reply as SBO_POLICY spells it, for g_free(). */
char *module_policy_name(const json_t *settings);

#endif /* SBOCTL_MODULE_H */
