/* SPDX-License-Identifier: MIT */
/* Shared by the calls of <sbo.h>, which a program links only if it uses them. */
#ifndef SBO_API_H
#define SBO_API_H

#include "runtime.h"

/* Starts the library if this runs before its constructor. NULL if there was no memory. */
static inline struct sbo_runtime *sbo_get_runtime(void)
{
	init_sbo();
	return __atomic_load_n(&sbo_copy.runtime, __ATOMIC_ACQUIRE);
}

void sbo_fill_signals(const struct sbo_thread *thread, struct sbo_signals *signals);

#endif /* SBO_API_H */
