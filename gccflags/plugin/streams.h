/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What memory a loop touches, for the disjoint rewrite. */
#ifndef SBO_STREAMS_H
#define SBO_STREAMS_H

#include "plugin.h"

/**
 * struct stream - the accesses that stay a constant distance apart, such as a[i] and a[i - 1]
 * @origin: where they are in the first iteration; its init is unused
 * @start: their lowest byte, from there
 * @end: one past their highest
 * @written: one of them is a store
 */
struct stream {
	innermost_loop_behavior origin;
	HOST_WIDE_INT start, end;
	bool written;
};

/* A load or store. Without a @stream, where it goes is not known before the loop starts. */
struct memory_access {
	gimple *statement;
	tree *place;
	bool writes;
	int stream;
	HOST_WIDE_INT start, end;
};

struct loop_memory {
	auto_vec<memory_access> accesses;
	auto_vec<stream> streams;
};

/* Lists what a pointer could reach. Fails if the loop does more than compute, load and store. */
bool list_accesses(class loop *loop, loop_memory *memory);
/* Fails unless each store is in a stream. */
bool find_streams(class loop *loop, loop_memory *memory);
/* Adds to @conditions all that must hold for no written stream to meet another stream. */
bool require_disjoint(class loop *loop, const loop_memory *memory, vec<tree> *conditions);

#endif /* SBO_STREAMS_H */
