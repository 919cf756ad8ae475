/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The call graph of what ran in training, with every input weighed equally. */
#ifndef SBOCTL_OPTIMIZE_GRAPH_H
#define SBOCTL_OPTIMIZE_GRAPH_H

#include <glib.h>

#include "format/profile.h"

/* @item is a pointer variable, which takes each element of a GPtrArray in turn. */
#define for_each_item(item, array) \
	for (guint item##_at = 0;  \
	     item##_at < (array)->len && ((item) = (array)->pdata[item##_at], true); item##_at++)

/**
 * struct call - the direct calls from one function to another
 * @callee: who is called
 * @rate: calls per nanosecond of the run
 * @copyable: a version of the caller can have its own copy of @callee
 */
struct call {
	struct function *callee;
	double rate;
	bool copyable;
};

/**
 * struct function - a function that ran; its strings belong to the profiles
 * @symbol: the name as the linker spells it
 * @file: its translation unit, or NULL for an inline function or a template
 * @refusal: why it cannot be versioned, or NULL
 * @flags: enum sbo_profile_flags
 * @size: GCC's estimate of its instructions
 * @index: its place in the graph
 * @shares: for each input, the estimated fraction of the run spent in its own body
 * @share: the mean of @shares
 * @rate: calls to it per nanosecond of the run, through pointers too
 * @calls: struct call
 */
struct function {
	const char *symbol;
	const char *file;
	const char *refusal;
	unsigned int flags;
	unsigned int size;
	unsigned int index;
	double *shares;
	double share;
	double rate;
	GPtrArray *calls;
};

/**
 * struct graph - all the functions
 * @functions: struct function
 * @nr_inputs: the length of each function's shares
 * @run_ns: the harmonic mean of the inputs' times, which turns a rate into calls a run
 * @instruction_rate: estimated instructions per nanosecond
 */
struct graph {
	GPtrArray *functions;
	unsigned int nr_inputs;
	double run_ns;
	double instruction_rate;
};

/* The estimated instructions that one run executed. */
double profile_cost(const struct sbo_profile *profile);

/* Takes a profile and the plain build's CPU time for each input. */
struct graph *graph_new(const struct sbo_profile *profiles, const double *cpu_ns,
			unsigned int nr_inputs);
void graph_free(struct graph *graph);

/* The same functions, largest share first. */
GPtrArray *graph_by_share(const struct graph *graph);

#endif /* SBOCTL_OPTIMIZE_GRAPH_H */
