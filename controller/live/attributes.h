/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The module's netlink attributes as JSON, which is how the commands see them. */
#ifndef SBOCTL_ATTRIBUTES_H
#define SBOCTL_ATTRIBUTES_H

#include <netlink/msg.h>

#include "common/output.h"

/* Attributes that are unknown or malformed are left out. */
json_t *attributes_decode(struct nlattr *first, int length);

/* Keys that name no attribute are left out. Returns false if @message is full. */
bool attributes_encode(struct nl_msg *message, const json_t *object);

#endif /* SBOCTL_ATTRIBUTES_H */
