/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SBO_SETTINGS_H
#define SBO_SETTINGS_H

#include <linux/pid.h>
#include <linux/sbo.h>

/* Live processes that can have settings of their own. */
#define SBO_MAX_OVERRIDES 1024

/* These need sbo_lock, and the result of the first lasts only while it is held. */
const struct sbo_settings *sbo_settings_of(const struct pid *process);
int sbo_settings_set(struct pid *process, const struct sbo_settings *settings);
void sbo_settings_unset(const struct pid *process);

void sbo_settings_exit(void);

#endif
