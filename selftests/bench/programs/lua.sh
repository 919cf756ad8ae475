# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016,SC2034,SC2154 # harness/recipe.sh has the other half

source=lua5.4
unpack_options=(--skip-patches)
# The fixed seed makes hash tables, and so run times, repeatable.
build='make -C src lua SYSCFLAGS=-DLUA_USE_POSIX MYCFLAGS="-D\"luai_makeseed(L)=1\""'
clean='make -C src clean'
binary=src/lua
run='src/lua $(cat {})'
kinds=(words numeric trees)
workloads=(words.lua numeric.lua trees.lua)

configure() {
	:
}

make_inputs() {
	cp "$BENCH"/workloads/*.lua .
	english_text >english
	slice english 0 6000 >train.txt
	slice english 20000 6000 >eval.txt
	slice english 30000 150 >short.txt
	rm english
	job train-words data/words.lua data/train.txt
	job eval-words data/words.lua data/eval.txt
	job train-numeric data/numeric.lua 1 200
	job eval-numeric data/numeric.lua 2 220
	job train-trees data/trees.lua 1 24000
	job eval-trees data/trees.lua 2 26000
	job eval-short data/words.lua data/short.txt
}
