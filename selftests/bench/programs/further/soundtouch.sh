# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016,SC2034,SC2154 # harness/recipe.sh has the other half

source=soundtouch
build='CXX=g++ cmake -B out -DINTEGER_SAMPLES=ON && make -C out soundstretch'
clean='rm -rf out'
binary=out/soundstretch
run='out/soundstretch $(cat {})'
kinds=(tempo pitch rate)

configure() {
	sed -i 's/-Ofast/-O2 -DSOUNDTOUCH_DISABLE_X86_OPTIMIZATIONS/' CMakeLists.txt
}

make_inputs() {
	local music

	music=$(package asc-music)/usr/share/games/asc/music
	mpg123 -q -n 3000 -w train.wav "$music/frontiers.mp3"
	mpg123 -q -n 3000 -w eval.wav "$music/time_to_strike.mp3"
	mpg123 -q -m -n 6000 -w train-mono.wav "$music/frontiers.mp3"
	mpg123 -q -m -n 6000 -w eval-mono.wav "$music/time_to_strike.mp3"
	mpg123 -q -n 100 -w short.wav "$music/machine_wars.mp3"
	for set in train eval; do
		job $set-tempo data/$set.wav stdout -tempo=-20
		job $set-pitch data/$set.wav stdout -pitch=3
		job $set-rate data/$set-mono.wav stdout -rate=15
	done
	job eval-short data/short.wav stdout -tempo=-20
}
