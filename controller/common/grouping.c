// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>

#include <glib.h>

#include "grouping.h"

/**
 * struct clusters - the state of the clustering; each goes by its first member's index
 * @nr_inputs: the length of @size, and the side of @distance
 * @size: members of each cluster; 0 once it has joined another
 * @distance: mean distance between the members of two clusters
 */
struct clusters {
	size_t nr_inputs;
	unsigned int *size;
	double *distance;
};

static double *between(const struct clusters *clusters, unsigned int a, unsigned int b)
{
	return &clusters->distance[MIN(a, b) * clusters->nr_inputs + MAX(a, b)];
}

static double closest_pair(const struct clusters *clusters, unsigned int *first,
			   unsigned int *second)
{
	double closest = INFINITY;

	for (unsigned int a = 0; a < clusters->nr_inputs; a++) {
		for (unsigned int b = a + 1; clusters->size[a] && b < clusters->nr_inputs; b++) {
			if (clusters->size[b] && *between(clusters, a, b) < closest) {
				closest = *between(clusters, a, b);
				*first = a;
				*second = b;
			}
		}
	}
	return closest;
}

static void join(struct clusters *clusters, unsigned int into, unsigned int from)
{
	unsigned int size = clusters->size[into] + clusters->size[from];

	for (unsigned int other = 0; other < clusters->nr_inputs; other++)
		*between(clusters, into, other) =
			(*between(clusters, into, other) * clusters->size[into] +
			 *between(clusters, from, other) * clusters->size[from]) /
			size;
	clusters->size[into] = size;
	clusters->size[from] = 0;
}

unsigned int group_inputs(const struct decisions *inputs, unsigned int nr_inputs,
			  unsigned int max_groups, double alike, unsigned int *group_of)
{
	g_autofree double *distance = g_new0(double, (size_t)nr_inputs *nr_inputs);
	g_autofree unsigned int *size = g_new(unsigned int, nr_inputs);
	struct clusters clusters = { nr_inputs, size, distance };
	unsigned int nr_groups = 0;

	for (unsigned int a = 0; a < nr_inputs; a++) {
		group_of[a] = a;
		size[a] = 1;
		for (unsigned int b = 0; b < a; b++)
			*between(&clusters, a, b) = decisions_distance(&inputs[a], &inputs[b]);
	}
	for (unsigned int left = nr_inputs; left > 1; left--) {
		unsigned int into = 0, from = 0;

		if (closest_pair(&clusters, &into, &from) >= alike && left <= max_groups)
			break;
		join(&clusters, into, from);
		group_of[from] = into;
	}
	/* An input points at an earlier one, which by then holds its final number. */
	for (unsigned int i = 0; i < nr_inputs; i++)
		group_of[i] = size[i] ? nr_groups++ : group_of[group_of[i]];
	return nr_groups;
}

unsigned int group_representative(const struct decisions *inputs, unsigned int nr_inputs,
				  const unsigned int *group_of, unsigned int group)
{
	unsigned int representative = 0;
	size_t least = SIZE_MAX;

	for (unsigned int a = 0; a < nr_inputs; a++) {
		size_t sum = 0;

		if (group_of[a] != group)
			continue;
		for (unsigned int b = 0; b < nr_inputs; b++)
			if (group_of[b] == group)
				sum += decisions_difference(&inputs[a], &inputs[b]);
		if (sum < least) {
			least = sum;
			representative = a;
		}
	}
	return representative;
}
