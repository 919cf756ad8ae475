/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The command line of `aestimo run`. A job on another machine reads the same one. */
#ifndef SBOCTL_AESTIMO_OPTIONS_H
#define SBOCTL_AESTIMO_OPTIONS_H

#include "common/workload.h"

struct run_options {
	char **argv;
	struct workload workload;
	char *out;
	char *launcher; /* NULL to time here */
	int jobs;
	int rounds;
	gboolean in_turn;
	gboolean json;
	double cut; /* NAN for the widest gap */
	double fail_below; /* NAN if not given */
};

/* An error is one of usage. Call run_options_clear() either way. */
bool run_options_parse(struct run_options *options, char **argv, GError **error);
void run_options_clear(struct run_options *options);

#endif /* SBOCTL_AESTIMO_OPTIONS_H */
