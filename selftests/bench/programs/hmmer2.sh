# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016,SC2034,SC2154 # harness/recipe.sh has the other half

source=hmmer2
build='make -C src hmmsearch CFLAGS="-O2 -fcommon"'
clean='make -C src clean'
binary=src/hmmsearch
run='src/hmmsearch $(cat {})'
kinds=(rrm globins titin)

configure() {
	# Undeclared, this function returns garbage, which is printed and changes with code layout.
	sed -i '/^#include "funcs.h"/a double IncompleteGamma(double a, double x);' src/histogram.c
	./configure CC=gcc
}

# Translates the open reading frames of at least 100 codons on the forward strand.
proteins() {
	awk -v code=FFLLSSSSYY..CC.WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG '
	!/^>/ {
		for (i = 1; i <= length($0); i++) {
			codon = (codon * 4 + index("CAG", substr($0, i, 1))) % 64
			frame = ++position % 3
			acid = substr(code, codon + 1, 1)
			if (acid != ".") {
				protein[frame] = protein[frame] acid
				continue
			}
			if (length(protein[frame]) >= 100)
				printf ">orf%d\n%s\n", position, protein[frame]
			protein[frame] = ""
		}
	}'
}

make_inputs() {
	cp -a "$tree" scratch
	make -C scratch/src hmmbuild CFLAGS=-fcommon
	scratch/src/hmmbuild globin.hmm scratch/tutorial/globins50.msf
	cp scratch/{tutorial/{rrm.hmm,globins630.fa},testsuite/{fn3.hmm,titin.fa}} .
	rm -r scratch

	e_coli_genome | proteins >orfs
	sed -n 1,3600p orfs >train.orfs
	sed -n 3601,7200p orfs >eval.orfs
	sed -n 3601,3800p orfs >short.fa
	awk '/^>/ { n++ } { print >(n % 2 ? "train.globins" : "eval.globins") }' globins630.fa
	sed -n 1,226p titin.fa >train.titin
	sed 2,226d titin.fa >eval.titin
	for set in train eval; do
		repeat 2 $set.orfs >$set-orfs.fa
		repeat 10 $set.globins >$set-globins.fa
		repeat 50 $set.titin >$set-titin.fa
		job $set-rrm data/rrm.hmm data/$set-orfs.fa
		job $set-globins -A 20 data/globin.hmm data/$set-globins.fa
		job $set-titin -A 20 data/fn3.hmm data/$set-titin.fa
	done
	job eval-short data/rrm.hmm data/short.fa
}
