/* SPDX-License-Identifier: GPL-2.0 */
/* Gives older kernels the names of newer ones. Kbuild makes features.h from probes/. */
#ifndef SBO_COMPAT_H
#define SBO_COMPAT_H

#include <linux/mm.h>
#include <net/genetlink.h>

#include "features.h"

#ifndef SBO_HAVE_VM_FLAGS_SET
static inline void vm_flags_set(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags |= flags;
}
#endif

/* Linux 6.8 gave multicast groups flags of their own. */
#ifndef GENL_MCAST_CAP_NET_ADMIN
#define GENL_MCAST_CAP_NET_ADMIN GENL_UNS_ADMIN_PERM
#endif

#endif
