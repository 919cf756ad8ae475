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

#include "lead_loop.h"

/**
 * struct recurrence - a loop of one block that suits a scan
 * @chain: the statements from @carried to its next value
 * @accesses: the loads and stores, in order; each walks through an array
 * @phis: those that are no counters
 * @loop: the loop
 * @carried: the value that depends on itself
 * @limit: a statement of @chain that takes a minimum or a maximum, or NULL
 */
struct recurrence {
	auto_vec<gimple *> chain;
	auto_vec<data_reference_p> accesses;
	auto_vec<gphi *> phis;
	class loop *loop;
	gphi *carried;
	gimple *limit;
};

/* Its trips are the number of lanes. */
struct scan_code : lead_loop {
	/* The vector of each scalar. */
	hash_map<tree, tree> vectors;
};

/* scan_emit.cc. Fails if some statement has no vector form. */
bool emit_scan(const recurrence *found, scan_code *code);

#endif /* SBO_SCAN_H */
