# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016,SC2034,SC2154 # harness/recipe.sh has the other half

source=libquantum
build='make shor'
clean='make clean'
binary=shor
run='./shor $(cat {})'
kinds=(small medium large)

configure() {
	sed -i 's/srand(time(0))/srand(1)/' shor.c
	./configure CC=gcc CFLAGS=-O2 --disable-{openmp,shared} --without-lapack
}

# The number to factor, and a base that succeeds with this seed: failing exits non-zero.
make_inputs() {
	job train-small 129 5
	job train-medium 141 2
	job train-large 155 2
	job eval-small 133 5
	job eval-medium 143 2
	job eval-large 161 5
	job eval-short 35 2
}
