// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Calls a function for a third of a second. One version retires more instructions in user
 * mode, and the other gets through more calls.
 */
#include <sys/syscall.h>
#include <unistd.h>

#include "fixture.h"

DEFINE_CELL(pair);

static void spin_or_trap(unsigned int version)
{
	if (version == BASE)
		spin(20000);
	else
		syscall(SYS_getppid);
}

int main(void)
{
	run_for(0.33, &pair, spin_or_trap);
	return 0;
}
