# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# TAP for tests written in shell. POSIX, so that it also runs under busybox.
#
#   . "$(dirname "$0")/../harness/tap.sh"
#   check "what is true" command argument...
#   finish
#
# A test starts in the empty folder $TMP, which is removed at exit. $HERE is the
# test's own folder, $TOP the source tree, $O the build, $OUT what its suite
# built, and $CACHE the place for downloads. $O/bin is first on $PATH.

HERE=$(cd "$(dirname "$0")" && pwd)
TOP=${TOP:-$(cd "$HERE/../.." && pwd)}
O=${O:-$TOP/build}
OUT=$O/selftests/${HERE##*/}
CACHE=${SBO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sbo}
PATH=$O/bin:$PATH
export HERE TOP O OUT CACHE PATH

# Neither the caller's settings nor those of the make that runs us may reach a test.
unset SBO_POLICY SBO_T1 SBO_T2 SBO_MAX_ISA SBO_REPORT MAKEFLAGS MFLAGS MAKELEVEL T

tap_dir=$(mktemp -d "${TMPDIR:-/tmp}/sbo-test.XXXXXX") || exit 1
tap_count=0
tap_failures=0
TMP=$tap_dir/work

# A test redefines this to stop what it started.
cleanup()
{
	:
}

trap 'cleanup; cd /; rm -rf "$tap_dir"' EXIT
trap 'exit 130' HUP INT TERM
mkdir "$TMP" && cd "$TMP" || exit 1

pass()
{
	tap_count=$((tap_count + 1))
	printf 'ok %d %s\n' "$tap_count" "$1"
}

fail()
{
	tap_failures=$((tap_failures + 1))
	tap_count=$((tap_count + 1))
	printf 'not ok %d %s\n' "$tap_count" "$1"
}

# skip NAME REASON
skip()
{
	pass "$1 # SKIP $2"
}

diag()
{
	printf '%s\n' "$*" | sed 's/^/# /'
}

# check NAME COMMAND...: passes if COMMAND does, and shows its output if not.
# A function runs in a subshell under `set -e`, so each of its lines is an
# assertion. The shell exempts `! command`, so use `not`; it also ignores
# `set -e` inside a condition, so never put `check` in one or before `||`.
check()
{
	tap_name=$1
	shift
	(
		set -e
		"$@"
	) >"$tap_dir/output" 2>&1
	tap_status=$?
	if [ "$tap_status" -eq 0 ]; then
		pass "$tap_name"
	else
		diag "$(tail -n 40 "$tap_dir/output")"
		diag "exit status $tap_status: $*"
		fail "$tap_name"
	fi
}

# require COMMAND...: a step without which the rest of the file is pointless.
require()
{
	"$@" >"$tap_dir/output" 2>&1 && return
	diag "$(tail -n 40 "$tap_dir/output")"
	fail "set up: $*"
	finish
}

finish()
{
	echo "1..$tap_count"
	exit $((tap_failures > 0))
}

# Assertions, for use as the COMMAND of a check or inside its function.

not()
{
	"$@" || return 0
	echo "should have failed: $*"
	return 1
}

# equal ACTUAL EXPECTED
equal()
{
	[ "$1" = "$2" ] && return
	printf 'got:      %s\nexpected: %s\n' "$1" "$2"
	return 1
}

# contains FILE EXTENDED-REGEX
contains()
{
	grep -Eq -e "$2" -- "$1" && return
	printf 'nothing matches "%s" in:\n' "$2"
	tail -n 30 -- "$1"
	return 1
}

# exits STATUS COMMAND...: leaves what COMMAND printed in $TMP/stdout and $TMP/stderr.
exits()
{
	tap_expected=$1
	shift
	tap_status=0
	"$@" >"$TMP/stdout" 2>"$TMP/stderr" || tap_status=$?
	[ "$tap_status" -eq "$tap_expected" ] && return
	cat "$TMP/stdout" "$TMP/stderr"
	echo "exit status $tap_status, expected $tap_expected: $*"
	return 1
}
