#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Files of scenario rules, as far as they go without the module.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/../harness/live.sh"

cat >clean.rules <<'END'
sbo-rules 1
faulting faults above 5000 until 1000
stalled instructions per cycles below 0.5 until 0.8
END

reads_each_field()
{
	exits 0 sboctl scenario load --dry-run --json clean.rules
	json_is '.rules[] | [.name, .counter, .per, .below, .enter, .leave]' \
		'["faulting","faults",null,false,5000,1000]
["stalled","instructions","cycles",true,0.5,0.8]'
}

# reads_as_clean PRINTF-FORMAT
reads_as_clean()
{
	# shellcheck disable=SC2059
	printf "$1" >"-it's \$aved"
	exits 0 sboctl scenario load --dry-run -- "-it's \$aved"
	cmp stdout clean.rules
}

# rejects REGEX LINE...
rejects()
{
	regex=$1
	shift
	printf '%s\n' "$@" >bad.rules
	exits 1 sboctl scenario load --dry-run bad.rules
	contains stderr "bad.rules:$#: .*$regex"
	is_plain stderr
}

mistakes()
{
	rejects "start with 'sbo-rules 1'" 'a faults above 1'
	rejects 'upgrade SBO' 'sbo-rules 2'
	rejects "'above' or 'below', not '>'" 'sbo-rules 1' '' 'a faults > 1'
	for number in 1,5 -1 nan inf 1e13 1e-9 5% 0x10; do
		rejects "not '$number'" 'sbo-rules 1' "a faults above $number"
	done
	rejects 'swap them' 'sbo-rules 1' 'a faults above 1 until 2'
	rejects 'swap them' 'sbo-rules 1' 'a faults below 2 until 1'
	rejects "end of the rule, not '000'" 'sbo-rules 1' 'a faults above 5 000'
	rejects 'defined twice' 'sbo-rules 1' 'a faults above 1' 'a faults above 2'
	rejects 'at most 31' 'sbo-rules 1' "$(printf '%032d' 0) faults above 1"
	rejects 'a name' 'sbo-rules 1' "$(printf '\033[2J\302\233') faults above 1"
}

has_a_limit()
{
	{ echo sbo-rules 1 && seq -f 'r%g faults above 1' 16; } >many.rules
	exits 0 sboctl scenario load --dry-run many.rules
	echo 'last faults above 1' >>many.rules
	exits 1 sboctl scenario load --dry-run many.rules
	contains stderr 'many.rules:18: .*at most 16 rules'
}

ships_five()
{
	exits 0 sboctl scenario list --shipped --json
	json_is '[.rules[].name] | join(" ")' \
		'cache-contention memory-bound branch-misses page-faults shared-cpu'
	json_is 'all(.rules[]; .leave < .enter)' true
	jq -r '.rules[] | .counter, .per // empty' stdout >counters
	sboctl events --json | jq -r '.events[].name' >known
	equal "$(grep -vixFf known counters)" ''
	sboctl scenario load --dry-run --json "$TOP/controller/data/scenarios.rules" | cmp - stdout
}

first='faulting faults above 5000 until 1000'
second='stalled instructions per cycles below 0.5 until 0.8'

check "each field of a rule is read" reads_each_field
check "a file from Windows reads the same" \
	reads_as_clean "\357\273\277sbo-rules 1\r\n\r\n$first\r\n$second"
check "comments, spacing, case and notation change nothing" reads_as_clean \
	"# mine\n\nsbo-rules 1\n\tfaulting  faults ABOVE 5e3 Until 1000.0 # why\n$second \n\n"
check "a mistake is named, with its file and line" mistakes
check "more rules than the module takes are refused" has_a_limit
check "the shipped rules have hysteresis and known counters" ships_five
finish
