# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016,SC2034,SC2154 # harness/recipe.sh has the other half

source=lz4
unpack_options=(--skip-patches)
build='CC=gcc meson setup out contrib/meson -Dprograms=true -Doptimization=2 -Ddebug-level=0'
build+=' -Ddefault_library=static && ninja -C out meson/programs/lz4'
clean='rm -rf out'
binary=out/meson/programs/lz4
run='out/meson/programs/lz4 -qcm $(cat {})'
kinds=(fast high decompress)

configure() {
	:
}

make_inputs() {
	cp -a "$tree" scratch
	make -C scratch/programs lz4 CFLAGS=-O1
	english_text >english
	slice english 0 19000 >train.txt
	slice english 20000 19000 >eval.txt
	slice english 30000 3000 >short.txt
	for set in train eval; do
		scratch/programs/lz4 -q $set.txt $set.lz4
		slice $set.txt 0 8000 >$set-part.txt
		job $set-fast data/$set.txt{,,,}
		job $set-high -9 data/$set-part.txt
		job $set-decompress -d data/$set.lz4{,,,}{,,,}
	done
	job eval-short data/short.txt
	rm -r english scratch
}
