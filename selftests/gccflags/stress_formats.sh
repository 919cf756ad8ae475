#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# The seeded tests of the file formats, with many more seeds.

. "$(dirname "$0")/../harness/tap.sh"

for seed in $(seq 2 "${SBO_FUZZ_SEEDS:-200}"); do
	export SBO_FUZZ_SEED="$seed"
	check "plans, presets and profiles, seed $seed" "$OUT/test_format_text"
	check "dumps, seed $seed" "$OUT/test_format_dump"
done
finish
