#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later

. "$(dirname "$0")/../harness/tap.sh"

for seed in 2 3 4; do
	check "the live commands' readers, seed $seed" \
		env FUZZ_SEED=$seed FUZZ_ROUNDS=100000 "$OUT/test_live_fuzz"
done
finish
