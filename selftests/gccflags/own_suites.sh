# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# Runs a real program's own tests with every function versioned. Source it after tap.sh.

. "$TOP/selftests/harness/programs.sh"

# passes_own_suite PROGRAM TEST-LINE
passes_own_suite()
{
	mkdir -p shim "$1.reports"
	cat >shim/gcc <<-'EOF'
		#!/bin/sh
		exec sbo-cc '-fmultiver_funcs=*' -fmultiver_versions=base,aggressive,v3,v4 "$@"
	EOF
	chmod +x shim/gcc
	# shellcheck disable=SC2016 # with_recipe expands these.
	with_recipe "$1" 'fresh_tree $0; cd $0; PATH=$2:$PATH; sh -c "$build"
		SBO_POLICY=rotate SBO_REPORT=$PWD.reports/%p sh -c "$1"' "$2" "$TMP/shim"
	cat "$1.reports"/* | jq -es '[.[].functions[].switches] | add > 10'
}
