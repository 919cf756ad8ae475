// SPDX-License-Identifier: GPL-2.0
/* Linux 6.3 made vm_flags read-only. */
#include <linux/mm.h>

void (*const sbo_probe)(struct vm_area_struct *vma, vm_flags_t flags) = vm_flags_set;
