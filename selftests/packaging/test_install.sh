#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# make install and uninstall, and the ways in which a build finds the installed tree.

. "$(dirname "$0")/../harness/tap.sh"

prefix="$TMP/moved tree"

top_make()
{
	# The tools are built already, and other tests are using them.
	make -s -C "$TOP" O="$O" --assume-old=tools "$@"
}

# runs_version PROGRAM VERSION: it gives plain GCC's output, and did run that version of mix.
runs_version()
{
	equal "$(SBO_POLICY=pin:$2 SBO_REPORT=report.json "$1")" "$(./plain)"
	equal "$(jq -r '.functions[] | "\(.name) \(.version)"' report.json)" "mix $2"
}

installs_under_destdir()
{
	umask 077
	top_make install DESTDIR="$TMP/stage" PREFIX=/opt/sbo
	cd stage/opt/sbo
	ls bin/sbo-cc bin/sbo-c++ bin/sboctl include/sbo.h lib/libsbo.a share/pkgconfig/sbo.pc \
		share/man/man1/sbo-cc.1 share/man/man1/sboctl.1 share/man/man3/*.3 \
		share/bash-completion/completions/sboctl lib/systemd/system/sbo.service
	equal "$(find . ! -type l \( ! -perm -o=r -o -perm /go=w \))" ""
}

moved_tree_works()
{
	mv stage/opt/sbo "$prefix"
	strace -f -o files -e trace=%file "$prefix/bin/sbo-cc" -O2 -fmultiver_funcs=mix \
		-o moved sum.c
	contains files 'moved tree/.*sbo\.so'
	not grep -F "$O/lib" files
	runs_version ./moved aggressive
}

needs_only_libc()
{
	equal "$(readelf -d moved | grep -E 'NEEDED|PATH')" "$(readelf -d plain | grep NEEDED)"
}

pkg_config_gives_flags()
{
	export PKG_CONFIG_PATH="$TMP/link/share/pkgconfig"
	ln -s "$prefix" link
	equal "$(pkg-config --modversion sbo)" "$(sboctl --version | grep -Eom 1 '[0-9][0-9.]+')"
	# shellcheck disable=SC2046 # One word for each flag.
	gcc -O2 $(pkg-config --variable=gccflags sbo) -fmultiver_funcs=mix -o from-pc sum.c
	runs_version ./from-pc aggressive
	# shellcheck disable=SC2046
	gcc -O2 -o api sum.c -Wl,--require-defined=init_sbo $(pkg-config --cflags --libs sbo)
}

write_plan()
{
	printf 'sbo-plan 1\nfunction mix\n\tversion %s\n' "$1" >sbo.plan
}

cmake_package_works()
{
	cat >CMakeLists.txt <<-'EOF'
		cmake_minimum_required(VERSION 3.13)
		project(sum C)
		find_package(SBO 0.1 REQUIRED)
		add_library(named STATIC sum.c)
		sbo_multiversion(named FUNCTIONS mix VERSIONS base o3)
		add_executable(linked empty.c)
		target_link_libraries(linked named)
		add_executable(planned sum.c)
		sbo_multiversion(planned PLAN sbo.plan)
	EOF
	touch empty.c
	write_plan o3
	cmake -B out -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS=-O2
	cmake --build out
	runs_version out/linked o3
	runs_version out/planned o3
}

cmake_follows_the_plan()
{
	write_plan aggressive
	cmake --build out
	runs_version out/planned aggressive
}

uninstall_leaves_other_files()
{
	touch "$prefix/bin/other"
	top_make uninstall PREFIX="$prefix"
	equal "$(cd "$prefix" && find . ! -type d -o -iname '*sbo*')" ./bin/other
	not top_make uninstall PREFIX="$prefix"
}

cp "$HERE/data/sum.c" .
require gcc -O2 -I"$O/include" -o plain sum.c

check "make install honours DESTDIR, whatever the umask" installs_under_destdir
check "an installed tree can be moved" moved_tree_works
check "a program needs no library that its plain build does not" needs_only_libc
check "sbo.pc serves plain GCC and the library" pkg_config_gives_flags
check "the CMake package versions libraries and programs" cmake_package_works
check "CMake builds again when the plan changes" cmake_follows_the_plan
check "make uninstall removes SBO and nothing else" uninstall_leaves_other_files
finish
