#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# With the module, too, the library never disturbs its host.
EXPECT_MODULE=1 exec "$O/selftests/lib/test_host"
