/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the counting build showed about the inputs. */
#ifndef SBOCTL_OPTIMIZE_TRAINING_H
#define SBOCTL_OPTIMIZE_TRAINING_H

#include "evidence.h"

#define NR_PROFILES (PROFILE_FIRST_GROUP + MAX_INPUT_GROUPS)

/**
 * struct training - the profiles, and what follows from them
 * @counted: one profile for each input
 * @merged: indexed as struct recipe's profile, with each input weighed equally
 * @inputs: the groups
 * @graph: the call graph
 */
struct training {
	struct sbo_profile *counted;
	struct sbo_profile merged[NR_PROFILES];
	struct input_groups inputs;
	struct graph *graph;
};

void training_init(struct training *training, unsigned int nr_inputs);
/* Call once @counted is filled in, with each input's CPU time in the plain build. */
void training_digest(struct training *training, const double *cpu_ns);
void training_clear(struct training *training);

#endif /* SBOCTL_OPTIMIZE_TRAINING_H */
