/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Writes integer vector code apart from the function, where it can be priced and thrown away.
 * Lanes are unsigned, so that a sum in another order or a spare lane cannot overflow.
 */
#ifndef SBO_LANES_H
#define SBO_LANES_H

#include "plugin.h"

#define MIN_LANES 4
#define MAX_LANES 16

#define SCALAR_COST 2
#define VECTOR_COST 3
#define SHUFFLE_COST 4
#define INSERT_COST 4
/* GCC will do an operation that the target lacks one lane at a time. */
#define MISSING_COST 100

struct emitter {
	gimple_seq statements;
	int cost;
};

bool is_whole_integer(tree type);
tree lanes_type(unsigned int lanes, tree scalar, bool is_unsigned = true);
unsigned int nr_vector_operands(gimple *statement);
bool depends_on_sign(gimple *statement);

tree emit(emitter *out, tree expression, int cost);
/* These two are for scalars, and add no cost. */
tree calculate(emitter *out, tree_code code, tree left, tree right);
tree cast(emitter *out, tree type, tree value);
tree view_as(emitter *out, tree type, tree vector);
/* Gives the lanes the sign of @scalar's type. */
tree view_for(emitter *out, tree scalar, tree vector);
/* @choice counts the lanes of @first, and then those of @second. */
tree shuffle(emitter *out, tree first, tree second, const unsigned int *choice);
tree operate(emitter *out, tree_code code, tree left, tree right);
/* Does to each lane what @scalar does. @right is NULL_TREE unless it has two vector operands. */
tree operate_like(emitter *out, gimple *scalar, tree left, tree right);
tree convert_lanes(emitter *out, tree type, tree vector);
tree part_of(emitter *out, tree vector, tree type, unsigned int index);
/* Combines all lanes into one scalar. */
tree fold_lanes(emitter *out, tree_code code, tree vector);
void discard_statements(gimple_seq statements);

#endif /* SBO_LANES_H */
