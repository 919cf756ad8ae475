#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# run-test.sh SUITE TEST SECONDS: runs one program under kselftest's runner.
# The runner's exit status says nothing; summary.awk judges what it prints.

BASE_DIR=$("$(dirname "$0")/../../scripts/kernel-tools.sh") || exit
# shellcheck source=/dev/null
. "$BASE_DIR/kselftest/runner.sh"

export kselftest_default_timeout=$3 test_num=1
echo "TAP version 13"
echo "1..1"
# The runner reopens /dev/stdout, which keeps the lines in order only on a pipe.
run_one "$1" "$2" "$test_num" </dev/null | cat
