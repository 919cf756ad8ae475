#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/own_suites.sh"

check "gzip passes its own tests under rotate" passes_own_suite gzip 'make check'
check "hmmer2 passes its own tests under rotate" passes_own_suite hmmer2 \
	'make all check CFLAGS="-O2 -fcommon" | grep "^All .* exercises .* passed"'
finish
