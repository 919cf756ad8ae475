// SPDX-License-Identifier: GPL-3.0-or-later
/* A malloc() that calls versioned code, and aborts if that comes back to it. */
#include <stdlib.h>

#include "../fixture.h"

DEFINE_CELL(allocate);

void *__libc_malloc(size_t size);

void *malloc(size_t size)
{
	static __thread int depth;

	if (depth++)
		abort();
	for (int i = 0; i < 1000; i++)
		call(&allocate, work);
	depth--;
	return __libc_malloc(size);
}
