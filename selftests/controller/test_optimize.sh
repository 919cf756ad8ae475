#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# sboctl optimize, from the command line to the build that it leaves.
# shellcheck disable=SC2016 # $ in a --build line or a jq program is not for this shell
. "$(dirname "$0")/../harness/tap.sh"

new_project()
{
	cd "$(mktemp -d "$TMP/a project.XXXXXX")"
	cp "$HERE"/optimize/* .
}

optimize()
{
	sboctl optimize --budget 5s --build make --clean 'make clean' --run './prog {}' "$@"
}

reported()
{
	jq -e "$1" "$TMP/stdout" >/dev/null || not cat "$TMP/stdout"
}

versioned()
{
	sboctl inspect --json "$1" |
		jq -r '[.functions[] | select(.versions != []) | .name] | sort | join(" ")'
}

is_plain()
{
	mv prog left
	make -s clean prog
	cmp prog left
}

optimises_and_repeats()
{
	new_project
	make -s
	expected=$(./prog stir)
	exits 0 optimize stir shake
	contains "$TMP/stdout" '^Speedup: [0-9.]+x \+- [0-9.]+ over the plain build'
	contains "$TMP/stderr" 's left\)$'
	equal "$(versioned prog)" "shake stir"
	equal "$(./prog stir)" "$expected"
	for source in "$HERE"/optimize/*; do
		cmp "$source" "${source##*/}"
	done

	# The plan must work in another folder, with nothing but its profile.
	project=$PWD
	not grep -F "$TMP" sbo.*
	new_project
	cp "$project"/sbo.* .
	make -s CC='sbo-cc -fmultiver_plan=sbo.plan' 2>notes
	equal "$(cat notes)" ""
	equal "$(sboctl inspect prog)" "$(cd "$project" && sboctl inspect prog)"
}

reports_in_json()
{
	new_project
	exits 0 optimize --json --build 'make LDFLAGS=-s' stir shake
	reported '.speedup.error > 0 and .plain_because == null and .dropped == []'
	reported '[.inputs[].group] == [1, 2]'
	reported '[.functions[] | select(any(.versions[]; .starts)) | .name] | sort == ["shake", "stir"]'
}

samples_children_threads_and_libraries()
{
	new_project
	exits 0 optimize --json --build 'make shared' elsewhere
	reported '[.functions[] | select(.share_percent > 20) | .name] | sort == ["shake", "stir"]'
	equal "$(versioned libkernels.so)" "shake stir"
}

drops_what_changes_the_output()
{
	new_project
	make -s
	expected=$(./prog fickle)
	exits 0 optimize --json --budget 10s --versions o3 fickle
	contains "$TMP/stderr" 'dropped o3.* of fickle'
	reported '[.dropped[].function] | unique == ["fickle"]'
	equal "$(versioned prog)" stir
	equal "$(./prog fickle)" "$expected"
}

leaves_the_plain_build()
{
	new_project
	echo stale >sbo.profile
	exits 0 optimize refused
	contains "$TMP/stdout" '^Nothing gained'
	contains "$TMP/stdout" '^refused .*none: .*options of its own'
	equal "$(cat sbo.plan)" "sbo-plan 1"
	not test -e sbo.profile
	is_plain
}

uses_own_presets()
{
	new_project
	mkdir presets
	cp "$O/lib/sbo/presets/o3.preset" presets/mine.preset
	exits 0 optimize --presets presets --versions mine stir
	contains sbo.plan '^presets presets$'
	contains sbo.plan 'version mine'
}

# The third build is the first of the search.
stops_at_third_build()
{
	new_project
	echo kept >sbo.plan
	exits 1 optimize --build "make && echo >>builds && if [ \$(wc -l <builds) = 3 ]; then $1; fi" stir
	contains "$TMP/stderr" "$2"
	equal "$(cat sbo.plan)" kept
	is_plain
}

refuses()
{
	pattern=$1
	shift
	new_project
	exits 2 optimize "$@" stir
	contains "$TMP/stderr" "$pattern"
	not test -e main.o
}

check "it leaves a versioned build, and a plan that repeats it" optimises_and_repeats
check "--json reports groups and versions, even if the link strips" reports_in_json
check "children, threads and shared libraries are sampled" samples_children_threads_and_libraries
check "a version that changes the output is dropped and named" drops_what_changes_the_output
check "with nothing to gain it leaves the plain build" leaves_the_plain_build
check "the user's presets are searched, and the plan finds them" uses_own_presets
check "a failed build restores the plain one, and keeps the old plan" \
	stops_at_third_build 'echo out of "cheese"; exit 7' 'status 7'
for budget in '' soon 0s -5 nan 10ms 25h; do
	check "--budget '$budget' is refused" refuses 'such as 90s' --budget "$budget"
done
check "an unknown preset is refused" refuses "no preset 'v9'" --versions o3,v9
check "a missing preset folder is refused" refuses nowhere --presets nowhere
finish
