#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Each linter over the whole tree, as TAP.

TOP=$(cd "$(dirname "$0")/.." && pwd)
. "$(dirname "$0")/../selftests/harness/tap.sh"

for linter in spdx format shellcheck checkpatch sparse tidy; do
	check "$linter" env LINTERS=$linter "$TOP/scripts/lint.sh"
done
finish
