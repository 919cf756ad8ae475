// SPDX-License-Identifier: MIT
/*
 * What compiled code refers to. This file and init.c need each other, so whichever symbol
 * pulls one of them from the archive brings in the whole run time.
 */
#include "runtime.h"

/* The first that a program may use: versioned code can run in its other constructors. */
#define PRIORITY 101

__thread struct sbo_tls sbo_tls;

static void __attribute__((constructor(PRIORITY))) start(void)
{
	init_sbo();
}

static void __attribute__((destructor(PRIORITY))) stop(void)
{
	sbo_retire();
}

static struct sbo_function *function_of(const struct sbo_cell *cell)
{
	struct sbo_module *module = __atomic_load_n(&sbo_copy.cells, __ATOMIC_ACQUIRE);

	return module ? &module->functions[cell - __start_sbo_cells] : NULL;
}

uint64_t sbo_enter(struct sbo_cell *cell)
{
	struct sbo_function *function = function_of(cell);

	return function ? sbo_function_enter(function) : 0;
}

void sbo_leave(struct sbo_cell *cell, uint64_t token)
{
	sbo_function_leave(function_of(cell), token, NULL);
}

extern __typeof__(sbo_enter) sbo_link __attribute__((alias("sbo_enter")));
