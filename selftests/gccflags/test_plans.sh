#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# Builds from a plan: its functions, callees and starting choices, and its profiles.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/compare.sh"

export LC_ALL=C
cp "$DATA/kernels.c" .
VERSIONS=trained,guessed

# train SOURCE COMPILER FLAG...: writes sbo.profile.
train()
{
	rm -rf dumps
	mkdir dumps
	source=$1
	shift
	"$@" -O2 -fchecking -fmultiver_train=count "$source" -o counting
	SBO_TRAIN_DIR=dumps ./counting >counted
	"$OUT/helper_profile" all dumps/* >sbo.profile
}

# plan LINE...
plan()
{
	printf '%s\n' 'sbo-plan 1' "machine $(uname -m)" 'profiles sbo.profile' "$@" >sbo.plan
}

plan_filter()
{
	plan 'function filter' 'file kernels.c' 'version trained o3 specialize profile all' \
		'version guessed o3' 'start baseline trained'
}

build()
{
	sbo-cc -O2 -fchecking -fmultiver_plan=sbo.plan "$@"
}

counts_exactly()
{
	train kernels.c sbo-cc
	grep -A3 '^function filter ' sbo.profile >filter
	contains filter '^\s*counts 300 '
	contains sbo.profile '^\s*value 1 8 150$'
}

starts_as_planned()
{
	plan 'function brightness' 'fixed' 'version guessed o3' 'start baseline guessed' \
		'function filter' 'file other/kernels.c' 'version guessed o3' \
		'function nearest_tile' 'alone "nothing to gain"'
	build kernels.c -o program 2>notes
	[ ! -s notes ]
	SBO_REPORT=report.json ./program >/dev/null
	equal "$(jq -r '.functions[] | .name + " " + .version' report.json)" 'brightness guessed'
	not has_symbol program 'brightness\.sbo_slow'
	sboctl inspect program >shown
	contains shown 'nothing to gain'
}

copies_listed_callees_only()
{
	cat >calls.c <<-'END'
		__attribute__((noinline)) int hot(int x) { return x * x; }
		__attribute__((noinline)) int cold(int x) { return x * 7; }
		int outer(int x) { return hot(x) + cold(x); }
	END
	plan 'function outer' 'callees hot' 'version guessed o3'
	build -c calls.c
	has_symbol calls.o 'hot\.sbo\.guessed\.1'
	not has_symbol calls.o '(cold\.sbo|hot\.sbo\.base)'
}

follows_the_profile()
{
	train kernels.c sbo-cc
	plan_filter
	gcc -O2 kernels.c -o plain
	build "$@" kernels.c -o versioned
	same_output ./plain ./versioned
	has_symbol versioned 'filter\.sbo\.trained\.case\.1'
	for unseen in 3 '4 clip'; do
		# shellcheck disable=SC2086 # The program's arguments.
		equal "$(./versioned $unseen | cksum)" "$(./plain $unseen | cksum)"
	done
}

gcc_sees_the_counts()
{
	train kernels.c sbo-cc
	plan_filter
	build -c kernels.c -fdump-tree-optimized=dump
	grep -A400 '^;; Function filter.sbo.trained ' dump | sed '/^}/q' >trained
	contains trained '\[count: [0-9]+\]'
	grep -A400 '^;; Function filter.sbo.guessed ' dump | sed '/^}/q' >guessed
	contains guessed '\[local count'
	not contains guessed '\[count: [1-9]'
}

drops_only_a_stale_profile()
{
	train kernels.c sbo-cc
	plan_filter
	mkdir -p edited
	sed '1i /* A new line. */\nint added(int x) { return x; }' kernels.c >edited/kernels.c
	build edited/kernels.c -o versioned 2>notes
	[ ! -s notes ]
	has_symbol versioned 'filter\.sbo\.trained\.case'
	sed 's/filtered\[i\] = sum;/if (sum % 3) &/' kernels.c >edited/kernels.c
	gcc -O2 edited/kernels.c -o plain
	build edited/kernels.c -o versioned 2>notes
	contains notes "'filter' has changed since training"
	same_output ./plain ./versioned
}

# Trains and specialises every function of a program that is hard to copy.
profiles_everything()
{
	train "$DATA/$1" "$2"
	plan
	awk '$1 == "function" { print $1, $2; print "version trained o3 specialize profile all" }' \
		sbo.profile >>sbo.plan
	"$2" -O2 "$DATA/$1" -o plain
	"$2" -O2 -g -fchecking -fmultiver_plan=sbo.plan "$DATA/$1" -o versioned
	same_output ./plain ./versioned
	cmp expected counted
}

reproduces_elsewhere()
{
	train kernels.c sbo-cc
	plan_filter
	for folder in here somewhere/else; do
		mkdir -p "$folder"
		cp kernels.c sbo.plan sbo.profile "$folder"
		sbo-cc -O2 -g -ffile-prefix-map="$TMP/$folder=." -fmultiver_plan="$TMP/$folder/sbo.plan" \
			-fdebug-prefix-map="$TMP=." -ffile-prefix-map="$TMP/$folder=." \
			"$TMP/$folder/kernels.c" -o "$folder"/program
	done
	cmp here/program somewhere/else/program
}

# A fixed function is the same code without the count.
vectorised()
{
	plan 'function nearest_tile' "$1" 'callees tile_difference' 'version v3 v3' \
		'function brightness' "$1" 'version v3 v3' 'function filter' "$1" 'version v3 v3'
	build -fopt-info-vec-optimized -c kernels.c 2>&1 | sort
}

counting_leaves_vectoriser_alone()
{
	vectorised fixed >expected
	contains expected '32 byte'
	vectorised '' >actual
	diff expected actual
	code_of kernels.o nearest_tile.sbo.v3
	contains code psadbw
	code_of kernels.o brightness.sbo.v3
	contains code '%fs:'
}

names_the_bad_line()
{
	plan 'function filter' 'version fast v9'
	exits 1 build -c kernels.c
	contains stderr "sbo.plan:5: preset 'v9' is unknown"
	plan 'function filter' 'verison fast o3'
	exits 1 build -c kernels.c
	contains stderr "sbo.plan:5: .*verison"
}

ignores_another_machine()
{
	other=$([ "$(uname -m)" = x86_64 ] && echo aarch64 || echo x86_64)
	printf 'sbo-plan 1\nmachine %s\nfunction filter\nversion fast o3\n' "$other" >sbo.plan
	exits 0 build -c kernels.c
	contains stderr "is for $other"
	not has_symbol kernels.o '.*\.sbo'
}

check "training counts calls and argument values exactly" counts_exactly
check "functions start, stay fixed or are left alone as planned" starts_as_planned
check "a version copies the callees that the plan lists" copies_listed_callees_only
check "a specialised version is right for values it has not seen" follows_the_profile -g
check "the same with LTO" follows_the_profile -flto
check "only the trained version has real counts" gcc_sees_the_counts
check "an edit drops the profile of the edited function alone" drops_only_a_stale_profile
check "profiles of setjmp and odd signatures" profiles_everything signatures.c sbo-cc
check "profiles of computed jumps" profiles_everything labels.c sbo-cc
check "profiles of exceptions and inline functions" profiles_everything objects.cc sbo-c++
check "a plan gives the same binary in another folder" reproduces_elsewhere
check "a mistake in a plan is named with its line" names_the_bad_line
check "a plan for another machine is ignored, with a note" ignores_another_machine
if [ "$(uname -m)" = x86_64 ]; then
	check "counting work leaves the vectoriser's decisions alone" counting_leaves_vectoriser_alone
fi
finish
