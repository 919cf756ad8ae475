#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# sboctl inspect and run, on what sbo-cc really builds.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/../harness/live.sh"

cp "$HERE/data/inspected.c" .
require sbo-cc -O2 -fmultiver_funcs=blur,sharpen,guarded -fmultiver_versions=base,o3 \
	inspected.c -o prog

BLUR='.functions[] | select(.name == "blur")'

lists_versions()
{
	exits 0 sboctl inspect --json prog
	json_is "$BLUR | [.file, .versions[].name, .versions[1].gain]" '["inspected.c","base","o3",null]'
	exits 0 sboctl inspect prog
	contains stdout '2 versioned, 1 left alone'
	contains stdout '^guarded .*left alone: [a-z]'
}

# bytes REGEX: the size of the code whose symbols match.
bytes()
{
	nm -S -t d prog | awk -v regex="$1" '$3 ~ /^[tT]$/ && $4 ~ regex { sum += $2 } END { print sum }'
}

measures_growth()
{
	exits 0 sboctl inspect --json prog
	json_is "$BLUR | .versions[1].bytes" "$(bytes '^blur[.]sbo[.]o3')"
	json_is .added_bytes "$(bytes '[.]sbo[.]o3|^weigh[.]sbo|[.]sbo_slow|^(blur|sharpen)$')"
}

reads_a_stripped_file()
{
	strip -o stripped prog
	exits 0 sboctl inspect --json stripped
	json_is "[.added_bytes, ($BLUR | .versions[].name)]" '[null,"base","o3"]'
	exits 0 sboctl inspect stripped
	contains stdout 'is stripped'
}

explains_other_files()
{
	exits 0 sboctl inspect /bin/sh
	contains stdout 'no versioned functions'
	mkfifo pipe
	for file in inspected.c . pipe /dev/null; do
		exits 1 sboctl inspect "$file"
		contains stderr 'not an ELF'
	done
	head -c 5000 prog >short
	exits 1 sboctl inspect short
	contains stderr 'cut short'
}

keeps_names_as_text()
{
	LC_ALL=C sed 's/sharpen/\x1b[2J\xc2\x9b\r/g; s/guarded/\x1b]0;\x07\xff\x9b/g' prog >odd
	for locale in C C.UTF-8; do
		exits 0 env LC_ALL="$locale" sboctl inspect odd
		contains stdout '\\x1b\[2J'
		is_plain stdout
	done
	exits 0 sboctl inspect --json odd
	is_plain stdout
}

explains_a_real_run()
{
	exits 0 sboctl run --policy pin:o3 ./prog 10
	equal "$(cat stdout)" "$(./prog 10)"
	contains stderr '^blur +o3 .*it was pinned'
	exits 0 env SBO_T1=soon sboctl run --policy pin:absent ./prog 10
	contains stderr '^blur +base .*pinned version is missing'
	contains stderr 'Not honoured: SBO_T1=soon'
}

draws_a_real_run()
{
	exits 0 sboctl run --policy oaaao --t1 1ms --t2 5ms --html run.html ./prog 20000
	contains run.html 'blur, thread'
	contains run.html 'base: [0-9.]+ s to'
	contains run.html 'o3: [0-9.]+ s to'
	contains run.html '<path[^>]* d="M[^"]*L'
}

check "versions are listed, and a function left alone has its reason" lists_versions
check "sizes agree with nm" measures_growth
check "a stripped file has versions but no sizes" reads_a_stripped_file
check "any other file gets an explanation" explains_other_files
check "names in a file stay text" keeps_names_as_text
check "run explains libsbo's own report" explains_a_real_run
check "run draws libsbo's own events" draws_a_real_run
finish
