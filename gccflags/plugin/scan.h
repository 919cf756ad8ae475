/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The scan rewrite: vectorises a loop in which each result needs the one before, as in
 * x = max(x + a[i], b[i]). That is the inner loop of an edit distance or a Viterbi search.
 *
 * Such steps compose, so a prefix scan finds a vector of results in a few shuffles. Its sums
 * can overflow where the loop's would not, so they are only a guess. The loop's own statements
 * then compute each lane from the guess for the lane before. If that gives the guess again, it
 * is right, by induction. If not, nothing has been stored, and the scalar loop takes over.
 */
#ifndef SBO_SCAN_H
#define SBO_SCAN_H

#include "lanes.h"

/**
 * struct recurrence - a loop of one block that suits a scan
 * @chain: the statements from @carried to its next value
 * @accesses: the loads and stores, in order; each walks through an array
 * @loop: the loop
 * @carried: the value that depends on itself
 * @limit: a statement of @chain that takes a minimum or a maximum, or NULL
 */
struct recurrence {
	auto_vec<gimple *> chain;
	auto_vec<data_reference_p> accesses;
	class loop *loop;
	gphi *carried;
	gimple *limit;
};

/**
 * struct scan_code - one iteration of the vector loop
 * @delayed: each PHI that is no counter, with the vector that fed it one iteration ago
 * @vectors: the vector of each scalar
 * @compute: all but the stores
 * @stores: the stores
 * @done: how many scalar iterations have been done
 * @wrong: not zero if the guess failed
 * @lanes: how many it does
 */
struct scan_code {
	auto_vec<std::pair<gphi *, tree>> delayed;
	hash_map<tree, tree> vectors;
	emitter compute, stores;
	tree done, wrong;
	unsigned int lanes;
};

tree next_value(gphi *phi);
bool is_counter(class loop *loop, gphi *phi, affine_iv *counter);
/* scan_emit.cc. Fails if some statement has no vector form. */
bool emit_scan(const recurrence *found, scan_code *code);

#endif /* SBO_SCAN_H */
