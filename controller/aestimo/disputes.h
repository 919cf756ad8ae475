/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The source lines where one training input made GCC say yes and another made it say no. */
#ifndef SBOCTL_AESTIMO_DISPUTES_H
#define SBOCTL_AESTIMO_DISPUTES_H

#include "experiment.h"

struct dispute {
	char *line; /* file:number */
	enum study study;
	double share; /* of the work of @input's training run, by GCC's estimate */
	unsigned int input; /* the one where the share is largest */
	char *choice; /* the line's weightiest */
	size_t number; /* of that choice, in the study's logs */
};

/* Returns struct dispute, those with the largest shares, largest first. */
GPtrArray *disputes_find(const struct experiment *experiment, GError **error);

#endif /* SBOCTL_AESTIMO_DISPUTES_H */
