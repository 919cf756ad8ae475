# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016,SC2034,SC2154 # harness/recipe.sh has the other half

source=bzip2
unpack_options=(--skip-patches)
build='make bzip2 CFLAGS="-O2 -D_FILE_OFFSET_BITS=64"'
clean='make clean'
binary=bzip2
run='./bzip2 -c $(cat {})'
kinds=(text binary decompress)

configure() {
	:
}

make_inputs() {
	english_text >english
	slice english 0 6000 >train.txt
	slice english 20000 6000 >eval.txt
	slice english 30000 200 >short.txt
	slice english 0 14000 | bzip2 >train.bz2
	slice english 20000 14000 | bzip2 >eval.bz2
	rm english
	slice "$(gcc -print-prog-name=cc1)" 4000 6000 >train.bin
	slice "$(gcc -print-prog-name=cc1)" 12000 6000 >eval.bin
	for set in train eval; do
		job $set-text data/$set.txt
		job $set-binary data/$set.bin
		job $set-decompress -d data/$set.bz2
	done
	job eval-short data/short.txt
}
