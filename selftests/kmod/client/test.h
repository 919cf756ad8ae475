/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that a test of the module includes. TEST_F(sbo, name) starts from the default settings. */
#ifndef CLIENT_TEST_H
#define CLIENT_TEST_H

#include <kselftest_harness.h>

#include "control.h"
#include "page.h"

#define BIT(n) (1U << (n))
#define MILLIONTHS(n) (SBO_RULE_SCALE * (uint64_t)(n))

FIXTURE(sbo){};

FIXTURE_SETUP(sbo)
{
	reset_module();
}

FIXTURE_TEARDOWN(sbo)
{
}

#endif
