#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# sboctl build. test_build_systems.sh also tries it on each build system.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/sample_project.sh"

checkout project
printf 'sbo-plan 1\nfunction blend\n\tfile src/blend.c\n\tversion o3\n' >sbo.plan

compiler_as_command()
{
	sboctl build -- "$1" -O2 -o alone src/main.c src/blend.c
	follows_plan alone
	rm alone
}
check "the command may be the compiler" compiler_as_command gcc
check "by its absolute path too" compiler_as_command "$(command -v gcc)"

from_build_folder()
{
	mkdir out
	cd out
	exits 1 sboctl build -- make -f ../plain.mk
	complained 'no sbo.plan.*--plan'
	sboctl build --plan ../sbo.plan make -f ../plain.mk
	equal "$(versions_in libblend.so)" "base o3"
}
check "--plan names a plan elsewhere" from_build_folder

up_to_date()
{
	make -f plain.mk
	exits 0 sboctl build -- make -f plain.mk
	complained 'clean the project first'
}
check "a build with nothing to do gets a warning" up_to_date

broken_plan()
{
	printf 'sbo-plan 1\n<<<<<<< HEAD\n' >broken.plan
	exits 1 sboctl build --plan broken.plan -- touch ran
	complained 'broken.plan:2:'
	not test -e ran
}
check "a broken plan stops it before the command" broken_plan

check "the exit status is the command's" exits 7 sboctl build -- sh -c 'exit 7'
check "no command is a usage error" exits 2 sboctl build
finish
