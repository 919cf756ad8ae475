#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# What sbo.ko costs, in the instructions of an emulated machine.
# shellcheck source=selftests/bench/harness/targets.sh
. "$(dirname "$0")/harness/targets.sh"

cost() {
	awk -v name="$1" '$3 == "cost" && $4 == name { print $5 }' console
}

begin_section 'The module' <<'END'
Instructions of the whole arm64 guest under `-icount`, at one a nanosecond, on Linux 6.1 with the
default tick. A thread that switches context constantly is rested, and rings again each second.
END
"$TOP/selftests/vm/boot.sh" --shift 0 arm64 6.1 kmod/helper_cost >console
target 'A thread that computes' '<' 0.1 %.3f%% "$(cost computing)"
target 'A thread that only passes a byte through a pipe and back' '<' 3 %.2f%% "$(cost switching)"
target 'The same, with a slot mapped but not attached' '<' 0.01 %.3f%% "$(cost unattached)"
