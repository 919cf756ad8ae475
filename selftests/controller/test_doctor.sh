#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# sboctl doctor, on damaged copies of the tools and on made-up machines.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/../harness/live.sh"

# verdict CHECK STATUS REGEX: the regex is about the finding and the remedy.
verdict()
{
	json_is ".checks[] | select(.name == \"$1\") | .status" "$2"
	jq -r ".checks[] | select(.name == \"$1\") | .finding, .remedy" stdout >said
	contains said "$3"
	json_is 'all(.checks[]; .status == "ok" or (.remedy and .without))' true
}

healthy()
{
	exits 0 sboctl doctor --json
	verdict compiler ok "$(gcc -dumpfullversion)"
	verdict plugin ok 'builds and runs'
	exits 0 sboctl doctor
	is_plain stdout
}

damaged_tools()
{
	mkdir tree
	cp -R "$O/bin" "$O/lib" "$O/include" tree
	find tree/lib/sbo -mindepth 2 -name '*.so' -delete
	exits 1 tree/bin/sboctl doctor --json
	verdict compiler broken 'has no plugin'
	contains stdout 'make clean install'
	rm tree/bin/sbo-cc
	exits 1 tree/bin/sboctl doctor --json
	verdict compiler broken 'sbo-cc is missing'
	exits 1 env SBO_GCC=/missing/gcc sboctl doctor --json
	verdict compiler broken 'install gcc'
}

bad_variables()
{
	exits 1 env SBO_POLICY=fast SBO_REPORT=missing/r.json sboctl doctor --json
	verdict variables broken 'SBO_POLICY=fast: expected adaptive'
	verdict variables broken 'SBO_REPORT=missing/r.json: .*No such file'
}

# machine [FILE PRINTF-FORMAT]...: examines a machine that has just these files.
machine()
{
	rm -rf root
	while [ $# -gt 0 ]; do
		mkdir -p "$(dirname "root/$1")"
		# shellcheck disable=SC2059
		printf "$2" >"root/$1"
		shift 2
	done
	exits 0 "$OUT/helper_machine" root
}

missing_module()
{
	machine
	verdict module limited 'cannot load modules'
	verdict device limited 'Load the module first'
	machine proc/modules ''
	verdict module limited "linux-headers-$(uname -r)"
	machine proc/modules '' "lib/modules/$(uname -r)/modules.dep" 'updates/dkms/sbo.ko.xz:\n'
	verdict module limited 'installed, but not loaded'
	machine proc/modules '' proc/sys/kernel/modules_disabled '1\n'
	verdict module limited modules-load.d
	machine sys/module/sbo/refcnt 0
	verdict module limited 'network namespace'
	verdict device limited '--device /dev/sbo'
}

secure_boot()
{
	variable=sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c
	machine "$variable" '\6\0\0\0\1'
	verdict secure-boot limited mokutil
	machine "$variable" '\6\0\0\0\1' sys/module/sbo/refcnt 0
	verdict secure-boot ok accepted
	machine "$variable" '\6\0\0\0\0' sys/kernel/security/lockdown '[none] integrity\n'
	verdict secure-boot ok off
	machine sys/kernel/security/lockdown 'none [integrity]\n'
	verdict secure-boot limited 'must be signed'
}

pmu_and_container()
{
	machine sys/bus/event_source/devices/software/type 1 .dockerenv ''
	verdict pmu limited 'virtual PMU'
	verdict container limited 'on the host'
	machine sys/bus/event_source/devices/cpu/type 4
	verdict pmu ok counters
	verdict container ok 'no sign'
	machine sys/bus/event_source/devices/armv8_pmuv3_0/cpus 0-3
	verdict pmu ok counters
}

check "the tools as built are healthy" healthy
check "a missing plugin, driver or compiler is a fault with a remedy" damaged_tools
check "a bad variable is explained" bad_variables
if [ -e /sys/module/sbo ]; then
	skip "made-up machines" "this machine's module would answer for them"
	finish
fi
check "each cause of a missing module has its own remedy" missing_module
check "Secure Boot matters only until the module is loaded" secure_boot
check "a PMU and a container are recognised" pmu_and_container
finish
