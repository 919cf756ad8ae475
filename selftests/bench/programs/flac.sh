# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016,SC2034,SC2154 # harness/recipe.sh has the other half

source=flac
# Without ASSOCMATHCFLAGS=, each set of flags rounds differently and outputs cannot be compared.
build='make -C src/libFLAC CFLAGS=-O2 ASSOCMATHCFLAGS= && make -C src/share CFLAGS=-O2 &&'
build+=' make -C src/flac CFLAGS=-O2'
clean='make -C src/libFLAC clean && make -C src/share clean && make -C src/flac clean'
binary=src/flac/flac
run='src/flac/flac --totally-silent -c $(cat {})'
kinds=(music speech decode)

configure() {
	./configure CC=gcc --disable-{asm-optimizations,shared,ogg,cpplibs,examples,doxygen-docs} \
		--disable-{dependency-tracking,stack-smash-protection,xmms-plugin}
}

# wave NAME CHANNELS RATE: makes NAME.flac and NAME.wav from 16-bit samples on standard input.
wave() {
	cat >raw
	scratch/src/flac/flac -s --force-raw-format --endian=little --sign=signed --bps=16 \
		--channels="$2" --sample-rate="$3" -o "$1.flac" raw
	scratch/src/flac/flac -s -d "$1.flac"
	rm raw
}

make_inputs() {
	local music speech

	music=$(package asc-music)/usr/share/games/asc/music
	speech=$(package pocketsphinx-testdata)/usr/share/pocketsphinx/test/data
	cp -a "$tree" scratch
	(cd scratch && sh -c "$build")

	mpg123 -qs --stereo -n 8000 "$music/frontiers.mp3" | wave train-music 2 44100
	mpg123 -qs --stereo -n 8000 "$music/time_to_strike.mp3" | wave eval-music 2 44100
	mpg123 -qs --stereo -n 300 "$music/machine_wars.mp3" | wave short 2 44100
	mpg123 -qs --stereo -n 1500 "$music/machine_wars.mp3" | wave part-music 2 44100
	tail -qc +45 "$speech"/librivox/*-08[789]0.wav >train.raw
	tail -qc +45 "$speech"/librivox/*-09[23]0.wav "$speech"/cards/*.wav >eval.raw
	repeat 28 train.raw | wave train-speech 1 16000
	repeat 24 eval.raw | wave eval-speech 1 16000
	repeat 8 eval.raw | wave part-speech 1 16000
	rm -r scratch

	for set in train eval; do
		job $set-music -5 data/$set-music.wav
		job $set-speech -8 data/$set-speech.wav
		job $set-decode -d --force-raw-format --endian=little --sign=signed \
			data/$set-{music,speech,music}.flac
	done
	job eval-short -5 data/short.wav
	job part-music -8 data/part-{music,music,music}.wav
	job part-speech -8 data/part-{speech,speech,speech}.wav
	job mix -8 data/part-{music,speech,music,speech,music,speech}.wav
}
