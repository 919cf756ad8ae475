# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016,SC2034,SC2154 # harness/recipe.sh has the other half

source=sjeng
build='make sjeng CFLAGS="-O2 -fcommon"'
clean='rm -f sjeng ./*.o'
binary=sjeng
# The other lines hold times.
run='./sjeng <{} | grep -E "^(Nodes|move)"'
run_files=({standard,bug,suicide,losers}.lrn)
kinds=(tactics endgames crazyhouse)

configure() {
	# Otherwise the next command in the input interrupts the search.
	sed -i '/^int interrupt(void)/,/^}/c int interrupt(void) { return 0; }' utils.c
	CC=gcc CFLAGS=-O2 ./configure
	# The built-in table sizes, and no learning from one run to the next.
	rm sjeng.rc
	for file in "${run_files[@]}"; do
		ln -sf /dev/null "$file"
	done
}

# search VARIANT DEPTH: commands that search each position on standard input to a fixed depth.
search() {
	printf '%s\n' xboard easy
	while read -r board side castling passant _; do
		printf '%s\n' new "variant $1" force easy "st 10000" "sd $2" \
			"setboard $board $side $castling $passant" go
	done
	echo quit
}

make_inputs() {
	awk '{ men = $1 } gsub(/[a-zA-Z]/, "", men) <= 14' "$tree"/tests/*.epd >endgames
	sed -n 1,16p "$tree/tests/wac.epd" | search normal 7 >train-tactics
	sed -n 21,26p "$tree/tests/wac.epd" | search normal 7 >eval-tactics
	sed -n 1,8p endgames | search normal 8 >train-endgames
	sed -n 11,16p endgames | search normal 8 >eval-endgames
	sed -n 1,10p "$tree/tests/ecm98.epd" | search crazyhouse 6 >train-crazyhouse
	sed -n 21,30p "$tree/tests/ecm98.epd" | search crazyhouse 6 >eval-crazyhouse
	sed -n 41p "$tree/tests/wac.epd" | search normal 4 >eval-short
}
