// SPDX-License-Identifier: MIT
/* The start and the end of one copy of the library. */
#include <errno.h>

#include "log.h"

struct sbo_copy sbo_copy;

void init_sbo(void)
{
	static bool started;
	size_t nr_cells = __stop_sbo_cells - __start_sbo_cells;
	struct sbo_runtime *runtime;
	int saved_errno = errno;

	if (__atomic_exchange_n(&started, true, __ATOMIC_ACQ_REL))
		return;
	runtime = sbo_runtime_get();
	if (runtime) {
		runtime->nr_copies++;
		__atomic_store_n(&sbo_copy.runtime, runtime, __ATOMIC_RELEASE);
		if (nr_cells)
			__atomic_store_n(&sbo_copy.cells,
					 sbo_module_create(__start_sbo_cells, nr_cells, false),
					 __ATOMIC_RELEASE);
	}
	errno = saved_errno;
}

/* Frees nothing: at exit, other threads and later destructors still call versioned code. */
void sbo_retire(void)
{
	struct sbo_runtime *runtime = sbo_copy.runtime;
	struct sbo_module **last;
	int saved_errno = errno;

	if (!runtime)
		return;
	sbo_copy.retired = true;
	for (last = &runtime->retired; *last; last = &(*last)->next)
		;
	*last = __atomic_exchange_n(&sbo_copy.modules, NULL, __ATOMIC_ACQ_REL);
	if (--runtime->nr_copies)
		return;
	sbo_runtime_leave_trace(runtime);
	if (runtime->log)
		sbo_write_report(runtime);
	errno = saved_errno;
}
