#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# list-tests.sh KIND...: prints SUITE/TEST for each test whose name starts with KIND_.

cd "$(dirname "$0")/.." || exit
for kind; do
	find . -mindepth 2 -maxdepth 2 -name "${kind}_*" \( -name '*.sh' -o -name '*.c' \)
done | sed 's,^\./,,; s,\.c$,,' | sort
