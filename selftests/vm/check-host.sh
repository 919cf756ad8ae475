#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Runs the module_* tests against the sbo.ko that this machine has loaded, and puts its policy
# and rules back. The guest_* tests, which unload the module or try to break it, stay out.

set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
O=${O:-$top/build}
PATH=$O/bin:$PATH

die()
{
	echo "check-host: $*" >&2
	exit 1
}

[ -d /sys/module/sbo ] || die "sbo.ko is not loaded. Load it, or run 'make check', which uses QEMU."
[ "$(id -u)" -eq 0 ] || die "the tests change the module's settings, so run this as root."

# A guest has the programs already built, and its own list of them.
tests=${1:+$*}
if [ -z "$tests" ]; then
	tests=$("$top/selftests/vm/list-tests.sh" module)
	# shellcheck disable=SC2046 # One word for each suite.
	O=$("$top/selftests/vm/build-programs.sh" "$(dpkg --print-architecture)" \
		$(echo "$tests" | cut -d/ -f1 | sort -u))
fi

saved=$(mktemp -d)
sboctl scenario list --export >"$saved/rules"
policy=$(sboctl status --json | jq -r '.policy, (select(.score != "unset") | "--score=\(.score)"),
	(select(.t1_ns > 0) | "--t1=\(.t1_ns)ns"), (select(.t2_ns > 0) | "--t2=\(.t2_ns)ns")')

restore()
{
	# shellcheck disable=SC2086 # One word for each option.
	sboctl set-policy $policy >/dev/null
	sboctl scenario load "$saved/rules" >/dev/null
	rm -r "$saved"
}

trap restore EXIT
trap 'exit 130' HUP INT TERM

for test in $tests; do
	case $test in
	*.sh) program=$top/selftests/$test ;;
	*) program=$O/selftests/$test ;;
	esac
	sboctl set-policy adaptive >/dev/null
	sboctl scenario remove --all >/dev/null
	echo "# selftests: ${test%/*}: ${test#*/}"
	{ O=$O TOP=$top "$program" </dev/null 2>&1 && echo "@ok 1" || echo "@not ok 1"; } |
		sed 's/^/# /; s/^# @//'
done | tee "$saved/tap"
awk -f "$top/selftests/harness/summary.awk" "$saved/tap"
