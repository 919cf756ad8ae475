/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The pack rewrite: turns the integer arithmetic of one basic block into vectors.
 *
 * GCC's own vectoriser wants each operand to sit in the same lane as its result, so it gives
 * up on butterflies: the sums and differences of a DCT, a Hadamard transform or a hash. Here
 * like operations at the same distance from the block's results form a pack, in any order,
 * and each operand is shuffled together from whichever packs hold it.
 */
#ifndef SBO_PACK_H
#define SBO_PACK_H

#include "lanes.h"

struct lane_values {
	tree lane[MAX_LANES];
};

/**
 * struct pack - like scalars that one vector holds, repeated until it is full
 * @members: the scalars
 * @size: how many there are
 * @run: if they are loads, how many at a time are neighbours in memory
 * @merged: they came from more than one operand, so no order is special
 * @vector: the vector, once it is made
 * @position: the statement before which it is ready
 */
struct pack {
	lane_values members;
	unsigned int size;
	unsigned int run;
	bool merged;
	tree vector;
	unsigned int position;
};

/* What is known of one statement. Its uid is its place in the block. */
struct scalar_node {
	gimple *statement;
	/* The longest path from a seed, from 1, or 0 if no seed needs it. */
	unsigned int depth;
	/* Its pack, from 1, and its lane there. */
	unsigned int pack, lane;
	/* For a load or store: which address it is a constant distance from, from 1, and how far. */
	unsigned int origin;
	HOST_WIDE_INT offset;
	bool replaced, needed;
};

/* Where vectors end: in neighbouring stores, or in a sum whose other terms stay scalar. */
struct seed {
	auto_vec<gimple *> stores;
	auto_vec<lane_values> vectors;
	auto_vec<tree> other_terms;
	gimple *last;
};

struct pack_graph {
	auto_vec<scalar_node> nodes;
	auto_delete_vec<seed> seeds;
	/* Each comes before the packs that hold its operands. */
	auto_vec<pack> packs;
	basic_block block;
	unsigned int lanes;
	bool in_source_order;
};

/* pack_graph.cc: which scalars go together. */

void build_pack_graph(pack_graph *graph);
/* Looks through the conversions that change no bits. */
tree same_bits(tree value);
/* Returns NULL if @value is not computed in the block. */
scalar_node *node_of(pack_graph *graph, tree value);
lane_values operands_of(pack_graph *graph, const pack *group, unsigned int operand);

/* pack_memory.cc: which loads and stores can be merged. */

void locate_accesses(pack_graph *graph);
void seed_stores(pack_graph *graph);
/* Puts a pack of loads in the order of memory, and sets its run. */
void order_loads(pack_graph *graph, pack *loads);
/* The memory of type @type that starts where the first of @count accesses does. */
tree merged_place(gimple *const *accesses, unsigned int count, tree type);

/* pack_emit.cc: the vector code. */

struct vector_code {
	/* Statements, and the position that each sequence is to go before. */
	auto_vec<std::pair<gimple_seq, unsigned int>> pieces;
	/* What each sum becomes. */
	auto_vec<std::pair<gimple *, tree>> sums;
	/* Scalars that have other users, and their copies out of the vectors. */
	auto_vec<std::pair<tree, tree>> extractions;
	/* Some operand changes lanes. Where none does, GCC's own vectoriser knows more tricks. */
	bool crosses_lanes;
	int cost;
};

/* Fails if a vector would be ready only after the seed that needs it. */
bool emit_vectors(pack_graph *graph, vector_code *code);
void emit_extraction(pack_graph *graph, const scalar_node *node, vector_code *code);

#endif /* SBO_PACK_H */
