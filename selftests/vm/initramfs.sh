#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# initramfs.sh ARCH MODULE FOLDER SUITE/TEST...: fills FOLDER with a guest's root, and writes it
# to standard output as an archive. In the guest the source is /sbo and the build /sbo/build.

# shellcheck source=selftests/vm/common.sh
. "$(dirname "$0")/common.sh"

arch=$1
module=$2
root=$3
tests=("${@:4}")
triplet=${MACHINE[$arch]}-linux-gnu
sysroot=$("$VM/sysroot.sh" "$arch")
mapfile -t suites < <(printf '%s\n' kmod "${tests[@]%/*}" | sort -u)
build=$("$VM/build-programs.sh" "$arch" "${suites[@]}")

# A name that is not found is one of the tests' own libraries.
add_library()
{
	local folder

	[ ! -e "$root/lib/$1" ] || return 0
	for folder in "$sysroot"/{,usr/}lib/"$triplet" "/usr/$triplet/lib"; do
		[ -e "$folder/$1" ] || continue
		cp "$folder/$1" "$root/lib/"
		add_libraries_of "$folder/$1"
		break
	done
}

add_libraries_of()
{
	local name

	for name in $(readelf -d "$@" 2>/dev/null | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort -u); do
		add_library "$name"
	done
}

mkdir -p "$root"/{bin,dev,etc,lib,proc,sys,tmp,sbo/selftests,sbo/build/{bin,selftests}}
ln -s lib "$root/lib64"
cp "$sysroot/bin/busybox" "$sysroot/usr/bin/jq" "$root/bin/"
cp "$VM/init" "$("$TOP/scripts/kernel-tools.sh")/kselftest/runner.sh" "$root/"
cp "$module" "$root/sbo.ko"
cp "$build/bin/sboctl" "$root/sbo/build/bin/"
cp -R "$TOP/selftests/harness" "$root/sbo/selftests/"
(cd "$TOP" && cp -R --parents controller/data "$root/sbo/")
for suite in "${suites[@]}"; do
	cp -R "$TOP/selftests/$suite" "$root/sbo/selftests/"
	[ ! -d "$build/selftests/$suite" ] || cp -R "$build/selftests/$suite" "$root/sbo/build/selftests/"
done
printf '%s\n' "${tests[@]}" >"$root/tests"

mapfile -t programs < <(find "$root/bin" "$root/sbo/build" -type f -perm -100)
add_libraries_of "${programs[@]}"
# glibc loads this by name, to cancel a thread.
add_library libgcc_s.so.1

chmod -R a+rX "$root"
cd "$root"
find . | cpio --quiet -o -H newc -R 0:0
