/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SBO_QUOTA_H
#define SBO_QUOTA_H

struct sbo_quota;

struct sbo_quota *sbo_quota_charge(void);
void sbo_quota_uncharge(struct sbo_quota *quota);

#endif
