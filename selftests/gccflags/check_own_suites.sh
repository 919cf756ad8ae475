#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/own_suites.sh"

check "bzip2 passes its own tests under rotate" passes_own_suite bzip2 'make test'
finish
