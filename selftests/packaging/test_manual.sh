#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# The commands in the manual work as they are printed, and its links lead somewhere.

. "$(dirname "$0")/../harness/tap.sh"

# run_blocks PAGE: each sh block of the page is a case. They share a folder, as a reader's would.
run_blocks()
{
	blocks=$(mktemp -d "$TMP/blocks.XXXXXX")
	awk -v folder="$blocks" '
		/^```/ { block = $0 == "```sh" ? folder "/" (NR + 1) : ""; next }
		block { print >block }' "$TOP/$1"
	for line in $(find "$blocks" -type f -printf '%f\n' | sort -n); do
		check "$1:$line" run_block "$blocks/$line"
	done
}

run_block()
{
	bash -ex -o pipefail "$1"
}

gained_versions()
{
	contains sbo.plan '^function count_near'
	sboctl inspect --json near | jq -e '.functions[0].versions | length == 3'
}

links_resolve()
{
	status=0
	for page in "$TOP"/*.md "$TOP"/docs/*.md; do
		grep -oE '\]\([^)#:]+[)#]' "$page" | sed 's/^..//; s/.$//' |
			(cd "${page%/*}" && xargs -r ls -d >/dev/null) || status=1
	done
	return "$status"
}

man_pages_are_clean()
{
	cd "$O/share/man"
	equal "$(for page in man*/*; do groff -man -t -ww -z "$page" 2>&1; done)" ""
}

# The README's `make` lines are what runs this test, so here they need only name real targets.
readme_project()
{
	cp -R "$HERE/../controller/sample_project" "$TMP/readme"
	cd "$TMP/readme"
	mkdir inputs && cp src/main.c inputs
	{ cat plain.mk && sed -nE 's/^(demo|check):.*/\1:/p' "$TOP/Makefile"; } >Makefile
}

require readme_project
run_blocks README.md
check "the README's command optimised the program" contains sbo.plan '^function blend'

mkdir "$TMP/tutorial" && cd "$TMP/tutorial" || exit
run_blocks docs/tutorial.md
check "the tutorial's program got its versions" gained_versions

check "every link between pages resolves" links_resolve
check "the man pages draw no warning" man_pages_are_clean
finish
