/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What is done for code whose calls are too short to time. Nothing can choose among versions
 * of it, so it is improved once, in place, and the search runs on top of that.
 */
#ifndef SBOCTL_OPTIMIZE_GROUNDWORK_H
#define SBOCTL_OPTIMIZE_GROUNDWORK_H

#include "evidence.h"

/**
 * struct groundwork - what is improved in place
 * @guided: struct function, those that get the profile of all inputs
 * @allowed: it has been chosen, and not abandoned
 */
struct groundwork {
	GPtrArray *guided;
	bool allowed;
};

void groundwork_init(struct groundwork *groundwork);
void groundwork_choose(struct groundwork *groundwork, const struct graph *graph, GPtrArray *units);
/* Also guides the timed units that got no versions, if a profile seemed to help them. */
void groundwork_adopt(struct groundwork *groundwork, GPtrArray *units,
		      const struct input_set *inputs);
bool groundwork_exists(const struct groundwork *groundwork);
/* Returns false if there was none. */
bool groundwork_abandon(struct groundwork *groundwork);
void groundwork_clear(struct groundwork *groundwork);

#endif /* SBOCTL_OPTIMIZE_GROUNDWORK_H */
