/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Groups inputs whose profiles lead to much the same decisions. */
#ifndef SBO_COMMON_GROUPING_H
#define SBO_COMMON_GROUPING_H

#include "decisions.h"

/* Inputs that dispute less than this share of their yeses are of one kind. */
#define GROUPING_ALIKE 0.2

/**
 * group_inputs() - cluster inputs by average linkage over decisions_distance()
 * @inputs: one vector for each input
 * @nr_inputs: their number
 * @max_groups: at least 1
 * @alike: groups closer than this are always joined; usually GROUPING_ALIKE
 * @group_of: gets each input's group. Groups count from 0, in order of first member.
 *
 * Return: the number of groups.
 */
unsigned int group_inputs(const struct decisions *inputs, unsigned int nr_inputs,
			  unsigned int max_groups, double alike, unsigned int *group_of);

/* Returns the member of @group that differs least from its other members. */
unsigned int group_representative(const struct decisions *inputs, unsigned int nr_inputs,
				  const unsigned int *group_of, unsigned int group);

#endif /* SBO_COMMON_GROUPING_H */
