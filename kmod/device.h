/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SBO_DEVICE_H
#define SBO_DEVICE_H

#include <linux/miscdevice.h>

extern struct miscdevice sbo_device;

#endif
