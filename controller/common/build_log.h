/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out what a build made, from its compiler calls and the files that it wrote. */
#ifndef SBOCTL_BUILD_LOG_H
#define SBOCTL_BUILD_LOG_H

#include "project.h"

/* Fills in @log->compiled and @log->linked, from what shims_read_log() returned. */
void build_log_read_calls(struct build_log *log, const GPtrArray *calls);

/*
 * Updates @log->binaries, keeping those of earlier builds that are still there. @changes are
 * the files written inside the project. Outside it, copies of what was linked are looked for
 * wherever @workload's run could find them, if they changed after @start_ns.
 */
void build_log_find_binaries(struct build_log *log, const GPtrArray *calls,
			     const GPtrArray *changes, const struct workload *workload,
			     gint64 start_ns);

void build_log_clear(struct build_log *log);

enum binary_kind {
	BINARY_NONE,
	BINARY_OBJECT,
	BINARY_PROGRAM,
	BINARY_LIBRARY,
};

enum binary_kind binary_kind(const char *path);

#endif
