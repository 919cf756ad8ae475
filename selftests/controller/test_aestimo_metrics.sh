#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/aestimo.sh"

# The paper's Figure 4.
printf '%s\n' 'bar.foo yes' 'main.foo no' 'main.bar no' >./1
printf '%s\n' 'bar.foo no' 'main.foo no' 'main.bar yes' 'main.bar.foo yes' >./2
printf '%s\n' 'bar.foo yes' 'main.foo no' 'main.bar yes' 'main.bar.foo yes' >./3
printf '%s\n' 'bar.foo no' 'main.foo yes' 'main.bar yes' 'main.bar.foo yes' >./4

# gives JQ-CONDITION ARGUMENT...
gives()
{
	condition=$1
	shift
	exits 0 sboctl aestimo metrics --json "$@"
	holds stdout "$condition"
}

check "the paper's Table 1" \
	gives '[.logs[].difference] == [[0,3,2,4], [3,0,1,1], [2,1,0,2], [4,1,2,0]]' 1 2 3 4
check "the paper's alignment scores" gives '[.logs[].alignment | round] == [22, 67, 89, 78]' 1 2 3 4
check "logs stay in argument order" gives '[.logs[].name] == ["4", "1", "4"]' 4 1 4
check "mean, sample deviation and maximum leave out the log itself" \
	gives '.logs[0] | .mean == 3 and .std_dev == 1 and .max == 4 and .static == null' 1 2 3 4
check "the static log counts in alignment and Full consensus only" gives '
	[.logs[].alignment | round] == [67, 89, 78] and [.logs[].static] == [3, 2, 4] and
	.logs[0].mean == 1 and .choices == 4 and
	.consensus == {full: {yes: 0, no: 0, none: 4}, fdo: {yes: 2, no: 0, none: 2}}' \
	--static 1 2 3 4
check "the cut falls in the widest gap, and each side is scored again" gives '.cut |
	(.value | near(400 / 9)) and [.low.logs[].name] == ["1"] and .low.choices == 3 and
	[.high.logs[].alignment] == [75, 87.5, 87.5]' 1 2 3 4
check "--cut says where to cut" gives '[.cut.high.logs[].name] == ["3", "4"]' --cut 70 1 2 3 4
check "equal logs form one group, and have no cut" gives '.cut == null and .groups == [["2", "2"]]' 2 2

: >empty
check "logs with no yes have an alignment of 0" gives '[.logs[].alignment] == [0, 0]' empty empty

reads_as_log_3()
{
	# shellcheck disable=SC2059 # the escapes are the point
	printf "$1" >edited
	gives '.logs[0].difference == [0, 0] and .choices == 4' edited 3
}

check "a log saved on Windows" reads_as_log_3 \
	'\357\273\277bar.foo yes\r\nmain.foo no\r\nmain.bar yes\r\nmain.bar.foo yes'
check "blank lines, spacing, case, order and repeats" reads_as_log_3 \
	'\n main.bar.foo\tYES \n\nbar.foo   Yes\nmain.foo NO\n# why\nmain.bar yes\nbar.foo yes\n'

refuses()
{
	# shellcheck disable=SC2059
	printf "$1" >bad.log
	exits 1 sboctl aestimo metrics 1 bad.log
	contains stderr "$2"
	equal "$(cat stdout)" ""
}

check "a contradiction names its line" refuses 'a yes\n\nb no\na no\n' 'bad.log:4: .*contradicts'
check "an unknown answer names its line" refuses 'a yes\nb maybe\n' 'bad.log:2: .*yes or no'
check "so does a missing one" refuses 'a\n' 'bad.log:1: '
check "so does a second one" refuses 'a yes no\n' 'bad.log:1: '
check "UTF-16 is refused with a remedy" refuses '\377\376a\0 \0n\0o\0' 'bad.log:1: .*UTF-8'

bad_arguments()
{
	exits 1 sboctl aestimo metrics 1 missing
	contains stderr 'missing: No such file'
	exits 1 sboctl aestimo metrics .
	exits 2 sboctl aestimo metrics
	exits 2 sboctl aestimo metrics --cut 101 1
	exits 2 sboctl aestimo metrics --cut nan 1
	exits 2 sboctl aestimo metrics --json --csv 1
}
check "bad arguments are refused" bad_arguments

names_stay_text()
{
	escape=$(printf 'a\033[31m\377')
	for name in '=cmd,"x"' '<script>' "$escape"; do
		cp 2 "$name"
	done
	exits 0 sboctl aestimo metrics --csv --html page '=cmd,"x"' '<script>' "$escape"
	contains stdout "^\"'=cmd,\"\"x\"\"\","
	not grep '<script>' page
	contains page '&#60;script&#62;'
	exits 0 sboctl aestimo metrics "$escape" 1
	contains stdout '^The 2 logs disagree on 3 of 4 choices'
	not grep "$(printf '\033')" stdout
	gives '.logs[0].name | startswith("a\u001b")' "$escape"
}
check "names stay text in every format" names_stay_text
finish
