#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Builds SBO for the newest GCC in conda-forge, and runs this suite with it.

. "$(dirname "$0")/../harness/tap.sh"

compiler=$CACHE/newest-gcc
build=$O/newest-gcc

install_compiler()
{
	[ -x "$compiler/bin/g++" ] && return
	command -v micromamba || {
		echo "This test needs micromamba on PATH."
		return 1
	}
	micromamba create --quiet --yes --prefix "$compiler" --channel conda-forge gcc gxx mpc
}

refuses_other_plugin()
{
	echo 'int f(void) { return 0; }' >f.c
	not env SBO_GCC="$compiler/bin/gcc" sbo-cc -O2 -fmultiver_funcs=f -c f.c 2>stderr
	contains stderr 'make'
}

require install_compiler
diag "$("$compiler/bin/gcc" --version | head -n 1)"
check "a build for another compiler says how to mend it" refuses_other_plugin

# sbo-cc remembers this folder.
mkdir -p "$build/compilers"
ln -sf "$compiler/bin/gcc" "$compiler/bin/g++" "$build/compilers"
require make -C "$TOP" O="$build" controller packaging
PATH=$build/compilers:$PATH
require make -C "$TOP" O="$build" gccflags lib
check "the suite passes" make -C "$TOP/selftests" O="$build" check SUITES=gccflags
finish
