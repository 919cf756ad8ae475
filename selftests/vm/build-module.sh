#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
#
# build-module.sh ARCH KERNEL [VARIABLE=VALUE...]: builds sbo.ko for a folder from
# debian-kernel.sh or debug-kernel.sh, and prints its path. Any warning is an error.

# shellcheck source=selftests/vm/common.sh
. "$(dirname "$0")/common.sh"

build=$O/guest/kmod-${2##*/}

lock "$build.lock"
# kbuild writes beside the sources, so each kernel gets a copy.
(cd "$TOP/kmod" && mkdir -p "$build" &&
	find . \( -name '*.[ch]' -o -name Kbuild -o -name Makefile \) ! -name '*.mod.c' \
		! -name features.h -exec cp -pu --parents -t "$build" {} +)
kbuild "$1" -C "$build" KDIR="$2/build" WERROR=1 W=1 "${@:3}" >&2
echo "$build/sbo.ko"
