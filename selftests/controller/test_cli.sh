#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# What every command shares: help, usage errors, colour, completion and the man page.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/../harness/live.sh"

ESC=$(printf '\033')

cleanup()
{
	terminal kill-server 2>/dev/null
}

# Prints each command below the given one, with its parents.
commands()
{
	for name in $(sboctl "$@" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
		echo "${1:+$* }$name"
		(commands "$@" "$name")
	done
}

commands >all-commands

has_examples()
{
	contains all-commands '^scenario add$'
	while read -r command; do
		# shellcheck disable=SC2086 # A command may be two words.
		exits 0 sboctl $command --help
		sed -n '/^Examples:/,$p' stdout >examples
		contains examples "sboctl $command"
	done <all-commands
}

is_documented()
{
	groff -man -Tascii -ww -P-cbou -rLL=200n "$TOP/docs/man/sboctl.1" >manual 2>warnings
	equal "$(cat warnings)" ''
	grep -Ev '^(optimize|aestimo)' all-commands | while read -r command; do
		contains manual "sboctl $command"
		contains "$TOP/docs/sboctl.md" "sboctl $command"
		# shellcheck disable=SC2086
		for option in $(sboctl $command --help | grep -Eo '^  --[a-z0-9-]+'); do
			contains manual "$option"
		done
	done
}

# refuses REGEX ARGUMENT...
refuses()
{
	regex=$1
	shift
	exits 2 sboctl "$@"
	contains stderr "$regex"
	equal "$(cat stdout)" ''
}

usage_errors()
{
	refuses Commands:
	refuses "unknown command 'frobnicate'" frobnicate
	refuses "sboctl status --help" status --frobnicate
	refuses "unexpected argument 'now'" status now
	refuses 'name one policy' set-policy
	refuses 'expected adaptive' set-policy fastest
	refuses 'pin:VERSION' set-policy pin:
	refuses "t1 '10'.*20ms" set-policy oaaao --t1 10
	refuses 'instructions or work' set-policy oaaao --score cycles
	refuses 'takes --pid' set-policy --clear
	refuses 'seconds' top --interval 0
	refuses 'positive' monitor --count -1
	refuses 'give --all' scenario remove
	refuses 'name a program' run --
	refuses 'name one file' inspect
}

bad_pid_is_never_everyone()
{
	for pid in '' 0 -1 1x 99999999999; do
		refuses 'process id' set-policy off --pid "$pid"
		refuses 'process id' status --pid "$pid"
		refuses 'process id' top --pid "$pid"
		refuses 'process id' monitor --pid "$pid"
	done
}

names_the_missing_module()
{
	for command in status top monitor 'set-policy off' 'scenario list'; do
		# shellcheck disable=SC2086
		exits 1 sboctl $command
		contains stderr 'modprobe sbo'
	done
}

searches_events()
{
	exits 0 sboctl events --json
	json_is '[.events[].name] | contains(["faults", "PERF_COUNT_SW_CPU_MIGRATIONS"])' true
	exits 0 sboctl events --json WAITING nanoseconds wait-ns
	json_is '[.events[].name]' '["wait-ns"]'
	exits 0 sboctl events no-such-counter
	contains stdout 'No counter matches'
}

stands_alone()
{
	cp "$O/bin/sboctl" alone
	exits 0 ./alone scenario list --shipped
	contains stdout shared-cpu
}

reports_a_full_disk()
{
	not sboctl events >/dev/full 2>stderr
	contains stderr 'cannot write to standard output'
}

colours_terminals_alone()
{
	exits 2 sboctl "$ESC]0;title"
	is_plain stderr
	terminal new-session -d -x 100 -y 20 \
		'env -u NO_COLOR sboctl loud; NO_COLOR=1 sboctl quiet; exec cat'
	eventually screen_has "^sboctl: error: unknown command 'quiet'" -e
	contains screen "$ESC\[31merror:.*'loud'"
	terminal kill-server
}

# completes LINE EXPECTED: types LINE and a tab into a real shell.
completes()
{
	terminal send-keys C-u C-l
	terminal send-keys -l -- "$1"
	terminal send-keys Tab
	eventually screen_has "^> $2\$"
}

completion()
{
	cat >bashrc <<-END
		. /usr/share/bash-completion/bash_completion
		. '$TOP/controller/data/sboctl.bash'
		PS1='> ' PATH='$PATH' HISTFILE=
	END
	touch some.rules
	terminal new-session -d -x 100 -y 20 'bash --rcfile bashrc'
	eventually screen_has '^>'
	completes 'sboctl set-' 'sboctl set-policy'
	completes 'sboctl set-policy oa' 'sboctl set-policy oaaao'
	completes 'sboctl set-policy off --sc' 'sboctl set-policy off --score'
	completes 'sboctl set-policy off --score=w' 'sboctl set-policy off --score=work'
	completes 'sboctl scenario lo' 'sboctl scenario load'
	completes 'sboctl scenario load som' 'sboctl scenario load some.rules'
	completes 'sboctl scenario add --shipped mem' 'sboctl scenario add --shipped memory-bound'
	completes 'sboctl run --policy ro' 'sboctl run --policy rotate'
	completes 'sboctl run -- sboctl doc' 'sboctl run -- sboctl doctor'
	completes 'sboctl optimize --bui' 'sboctl optimize --build'
}

check "--version is the release" \
	equal "$(sboctl --version)" "sboctl $(sed -n 's/^VERSION := //p' "$TOP/config.mk")"
check "every command's help has an example of it" has_examples
check "the manuals cover every command and option" is_documented
check "a usage error names its cause and exits with 2" usage_errors
check "an empty or bad --pid never means every process" bad_pid_is_never_everyone
if [ -e /sys/module/sbo ]; then
	skip "commands that need the module say how to load it" "it is loaded"
else
	check "commands that need the module say how to load it" names_the_missing_module
fi
check "events lists and searches counters" searches_events
check "sboctl needs no installed data" stands_alone
check "output that cannot be written is a failure" reports_a_full_disk
check "colour needs a terminal, and obeys NO_COLOR" colours_terminals_alone
check "bash completes commands, options and values" completion
finish
