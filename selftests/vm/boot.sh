#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# boot.sh [OPTION...] ARCH SERIES [SUITE/TEST...]: runs tests against sbo.ko in a QEMU guest, and
# prints TAP. SERIES is one of Debian's, such as 6.12, or `debug`. The default is every suite's
# module_* and guest_* tests.
#
#   --cpus N        N CPUs in real time. Otherwise there is one, and time is counted in
#                   instructions, so that the host's load cannot change a result.
#   --shift N       an instruction takes 2^N ns (default 3)
#   --kernel FILE   boot this instead
#   --module FILE   load this instead
#   --append TEXT   for the kernel's command line; NAME=VALUE reaches the tests' environment
#   --timeout S     how long the guest may take (default 540)

# shellcheck source=selftests/vm/common.sh
. "$(dirname "$0")/common.sh"

declare -A option=([cpus]="" [shift]=3 [kernel]="" [module]="" [append]="" [timeout]=540)
while [[ ${1:-} == --* && -v option[${1#--}] ]]; do
	option[${1#--}]=$2
	shift 2
done
if [[ $# -lt 2 || ! -v MACHINE[$1] ]]; then
	sed -n '4,/^$/s/^# \?//p' "$0" >&2
	exit 2
fi
arch=$1
series=$2
tests=("${@:3}")
[ $# -gt 2 ] || mapfile -t tests < <("$VM/list-tests.sh" module guest)

work=$(mktemp -d "${TMPDIR:-/tmp}/sbo-guest.XXXXXX")
trap 'rm -rf "$work"' EXIT

if [[ -z ${option[kernel]} || -z ${option[module]} ]]; then
	if [ "$series" = debug ]; then
		folder=$("$VM/debug-kernel.sh")
	else
		folder=$("$VM/debian-kernel.sh" "$arch" "$series")
	fi
fi
kernel=${option[kernel]:-$folder/vmlinuz}
module=${option[module]:-$("$VM/build-module.sh" "$arch" "$folder")}
"$VM/initramfs.sh" "$arch" "$module" "$work/root" "${tests[@]}" >"$work/initramfs"

append="quiet panic=-1 oops=panic panic_on_warn=1 cryptomgr.notests ${option[append]}"
if [ -n "${option[cpus]}" ]; then
	qemu=(-smp "${option[cpus]}")
else
	qemu=(-icount "shift=${option[shift]},sleep=off")
fi
if [ "$arch" = amd64 ]; then
	qemu+=(-M q35 -cpu max)
	append+=" console=ttyS0 no_timer_check"
else
	# This CPU's PMU counts instructions under -icount, and libpfm knows it.
	qemu+=(-M virt -cpu cortex-a57)
	append+=" console=ttyAMA0"
	[ -n "${option[cpus]}" ] || append+=" SBO_TEST_PMU=1"
fi

status=0
timeout --foreground "${option[timeout]}" "qemu-system-${MACHINE[$arch]}" "${qemu[@]}" -accel tcg \
	-m 1024 -nodefaults -nic none -display none -no-reboot -serial "file:$work/console" \
	-kernel "$kernel" -initrd "$work/initramfs" -append "$append" </dev/null || status=$?

awk -f "$TOP/selftests/harness/summary.awk" "$work/console" >"$work/summary" || status=$?
awk -f "$VM/verdict.awk" -v guest="$arch $series" -v status=$status -v tests=${#tests[@]} \
	"$work/console" "$work/summary"
