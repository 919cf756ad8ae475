#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Prints the folder that holds kselftest's headers and runner, and checkpatch.
# They are unpacked from Debian's linux-source, or from $LINUX_SOURCE, once.

set -eu

cache=${SBO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sbo}
tools=$cache/kernel-tools

unpack()
{
	for newest in /usr/src/linux-source-*.tar.xz; do :; done
	tarball=${LINUX_SOURCE:-$newest}
	if [ ! -f "$tarball" ]; then
		echo "kselftest comes from the kernel's source, and $tarball does not exist." >&2
		echo "Install linux-source, or set LINUX_SOURCE to a kernel tarball." >&2
		exit 1
	fi
	echo "Unpacking kselftest and checkpatch from $tarball" >&2
	rm -rf "$tools.new"
	mkdir "$tools.new"
	tar -xf "$tarball" -C "$tools.new" --strip-components=1 --wildcards \
		--transform='s,/tools/testing/selftests/,/,' \
		'*/tools/testing/selftests/kselftest*' '*/tools/testing/selftests/run_kselftest.sh' \
		'*/scripts/checkpatch.pl' '*/scripts/spelling.txt' \
		'*/scripts/const_structs.checkpatch'
	mv "$tools.new" "$tools"
}

mkdir -p "$cache"
exec 9>"$tools.lock"
flock 9
[ -d "$tools" ] || unpack
echo "$tools"
