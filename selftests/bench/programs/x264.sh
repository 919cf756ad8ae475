# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016,SC2034,SC2154 # harness/recipe.sh has the other half

source=x264
build='make x264'
clean='find . -name "*.[oa]" -delete && rm -f x264'
binary=x264
run='./x264 --quiet --no-progress --input-res 352x288 --muxer raw -o - $(cat {})'
kinds=(medium veryslow veryfast)
workloads=(pan.c)

configure() {
	CC=gcc ./configure --bit-depth=8 --chroma-format=420 \
		--disable-{asm,thread,opencl,avs,swscale,lavf,ffms,gpac,lsmash,bashcompletion}
	# Its own flags are meant for a build whose hot code is all assembly.
	sed -i 's/-O3 -ffast-math/-O2/; s/-fno-tree-vectorize//' config.mak
	make .depend
}

make_inputs() {
	local photos

	photos=$(package mate-backgrounds)/usr/share/backgrounds/mate/nature
	unpack_source libstb stb
	gcc -O1 -Istb -o pan "$BENCH/workloads/pan.c" -lm
	./pan 352 288 20 "$photos"/{Garden,Dune,Storm}.jpg >train.yuv
	./pan 352 288 20 "$photos"/{LadyBird,Wood,TwoWings}.jpg >eval.yuv
	rm -r stb pan
	for set in train eval; do
		job $set-medium --preset medium --frames 30 data/$set.yuv
		job $set-veryslow --preset veryslow --seek 20 --frames 10 data/$set.yuv
		job $set-veryfast --preset veryfast data/$set.yuv
	done
	job eval-short --preset medium --frames 1 data/eval.yuv
}
