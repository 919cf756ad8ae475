#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# The module builds as part of a kernel tree, chosen through Kconfig.

. "$(dirname "$0")/../harness/tap.sh"

kbuild()
{
	env -u O make -s -C source O="$TMP/build" "$@"
}

add_to_tree()
{
	mkdir source build
	for tarball in /usr/src/linux-source-*.tar.xz; do :; done
	tar -xf "$tarball" -C source --strip-components=1
	cp -R "$TOP/kmod" source/drivers/misc/sbo
	echo 'source "drivers/misc/sbo/Kconfig"' >>source/drivers/misc/Kconfig
	# shellcheck disable=SC2016 # This is for make.
	echo 'obj-$(CONFIG_SBO) += sbo/' >>source/drivers/misc/Makefile
	kbuild tinyconfig
}

# builds y|m
builds()
{
	printf 'CONFIG_%s\n' 64BIT=y MODULES=y NET=y PERF_EVENTS=y HIGH_RES_TIMERS=y "SBO=$1" >>build/.config
	kbuild olddefconfig
	contains build/.config "^CONFIG_SBO=$1"
	kbuild -j2 drivers/misc/sbo/
	test -s build/drivers/misc/sbo/slot.o
	rm build/drivers/misc/sbo/slot.o
}

require add_to_tree
check "built in" builds y
check "as a module" builds m
finish
