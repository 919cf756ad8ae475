# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
#
# What the smaller benchmarks share. Each prints a section of Markdown.

set -euo pipefail
# shellcheck source=selftests/bench/harness/recipe.sh
. "$(dirname "${BASH_SOURCE[0]}")/recipe.sh"
# shellcheck source=selftests/bench/harness/builds.sh
. "$BENCH/harness/builds.sh"

# begin_section TITLE: standard input says how it was measured. Moves to an empty folder.
begin_section() {
	use_built_tools
	need_sbo
	rm -rf "$O/bench/scratch"
	mkdir -p "$O/bench/scratch"
	cd "$O/bench/scratch" || exit
	printf '### %s\n\n%s\n\n| Measure | Target | Measured | Verdict |\n|---|---|---|---|\n' \
		"$1" "$(cat)"
}

# target MEASURE '<'|'≥' LIMIT FORMAT VALUE: a row. The value is an expression for awk.
target() {
	awk -v measure="$1" -v sense="$2" -v limit="$3" -v format="$4" "BEGIN { value = $5"'
		printf "| %s | %s " format " | " format " | %s |\n", measure, sense, limit, value,
		       (value < limit) == (sense == "<") ? "met" : "**missed**" }'
}
