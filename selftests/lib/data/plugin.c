// SPDX-License-Identifier: GPL-3.0-or-later
/* A shared object with its own copy of libsbo, and one function called NAME. */
#include "../fixture.h"

#define DEFINE_NAMED_CELL(name) DEFINE_CELL(name)

DEFINE_NAMED_CELL(NAME);

unsigned int run(double duration);

unsigned int run(double duration)
{
	return run_for(duration, &NAME, work);
}
