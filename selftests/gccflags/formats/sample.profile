# SPDX-License-Identifier: GPL-3.0-or-later
sbo-profile 1

group all
function score 4294967295
	counts 7
function viterbi 305419896 "src/a b.c"
	counts 100 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
	counts 18446744073709551615 0
	value 1 16 90

group group1
function viterbi 305419896 "src/a b.c"
	counts 40 0
