# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016,SC2034,SC2154 # harness/recipe.sh has the other half

source=gzip
unpack_options=(--skip-patches)
build='make -C lib && make version.h gzip'
clean='make -C lib mostlyclean-compile && rm -f gzip ./*.o ./*.a lib/*.a'
binary=gzip
run='./gzip -cnf $(cat {})'
kinds=(text dna decompress)

configure() {
	./configure CC=gcc CFLAGS=-O2 --disable-dependency-tracking
}

make_inputs() {
	english_text >english
	e_coli_genome >genome
	slice english 0 8000 >train.txt
	slice english 20000 8000 >eval.txt
	slice english 30000 300 >short.txt
	slice english 0 19000 | gzip >train.gz
	slice english 20000 19000 | gzip >eval.gz
	slice genome 0 1600 >train.dna
	slice genome 2400 1600 >eval.dna
	rm english genome
	for set in train eval; do
		job $set-text data/$set.txt
		job $set-dna data/$set.dna
		job $set-decompress -d data/$set.gz data/$set.gz data/$set.gz
	done
	job eval-short data/short.txt
}
