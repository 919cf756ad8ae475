#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# A binary with AVX-512 versions runs on CPUs without them, whatever the policy asks for.

. "$(dirname "$0")/../harness/tap.sh"

# runs CPU POLICY: leaves the report in report.json.
runs()
{
	equal "$(SBO_POLICY=$2 SBO_T1=200us SBO_T2=400us SBO_REPORT=report.json \
		qemu-x86_64 -cpu "$1" ./versioned 2>/dev/null)" "$(./plain)"
}

# pins CPU VERSION RUNNING
pins()
{
	runs "$1" "pin:$2"
	equal "$(jq -r '.functions[0].version' report.json)" "$3"
}

rotates()
{
	runs "$1" rotate
	jq -e '.functions[0].switches > 0' report.json
}

holds_avx512()
{
	objdump -d versioned | grep -q zmm
	gcc -O3 -march=x86-64-v4 -mprefer-vector-width=512 -I"$O/include" -o v4 "$source"
	not prlimit --core=0 qemu-x86_64 -cpu Haswell ./v4
}

if [ "$(uname -m)" != x86_64 ]; then
	skip "older CPUs" "the presets are for x86-64"
	finish
fi

source=$TOP/selftests/packaging/data/sum.c
require gcc -O2 -I"$O/include" -o plain "$source"
require sbo-cc -O2 -fmultiver_funcs=mix -fmultiver_versions=base,o3,v3,v4 -o versioned "$source"

check "the binary holds AVX-512, on which the emulator does fault" holds_avx512
check "Nehalem runs base in place of v3" pins Nehalem v3 base
check "Nehalem runs base in place of v4" pins Nehalem v4 base
check "Haswell runs v3" pins Haswell v3 v3
check "Haswell runs base in place of v4" pins Haswell v4 base
for cpu in Nehalem Haswell; do
	check "$cpu under adaptive" runs $cpu adaptive
	check "$cpu under oaaao" runs $cpu oaaao
	check "$cpu under rotate" rotates $cpu
done
finish
