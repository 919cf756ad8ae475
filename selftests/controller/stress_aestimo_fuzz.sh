#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/aestimo/replay/replay.sh"

check "many more logs" env FUZZ_SEED=2 FUZZ_ROUNDS="${FUZZ_ROUNDS:-50000}" "$OUT/test_aestimo_fuzz"

for seed in $(seq "${FUZZ_PROGRAMS:-200}"); do
	name="random decisions keep the results of csmith's program $seed"
	require csmith --seed "$seed" --output random.c
	require gcc -w -O1 -I/usr/include/csmith random.c
	if timeout 1 ./a.out >/dev/null; then
		check "$name" replays_at_random "$seed" gcc -O$((2 + seed % 2)) -I/usr/include/csmith \
			random.c
	else
		skip "$name" "it runs too long"
	fi
done
finish
