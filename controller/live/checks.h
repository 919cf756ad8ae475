/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What "sboctl doctor" looks at. Each check is {name, status, finding, remedy, without}. */
#ifndef SBOCTL_CHECKS_H
#define SBOCTL_CHECKS_H

#include "common/output.h"

/* The values of "status". What is "limited" is optional, and SBO works without it. */
#define CHECK_OK "ok"
#define CHECK_LIMITED "limited"
#define CHECK_BROKEN "broken"

/**
 * struct check - something that SBO needs or can use
 * @name: what it is
 * @needed: its absence is a fault, not a limit
 * @without: what still works when it is absent
 */
struct check {
	const char *name;
	bool needed;
	const char *without;
};

/* The result of @check, which passed if there is no @remedy. */
json_t *check_result(const struct check *check, const char *remedy, const char *finding, ...)
	G_GNUC_PRINTF(3, 4);

/* Each appends its results to @checks. */
void check_toolchain(json_t *checks);
/* @root is where the machine's /dev, /lib, /proc, /run and /sys are. */
void check_machine(json_t *checks, const char *root);

#endif /* SBOCTL_CHECKS_H */
