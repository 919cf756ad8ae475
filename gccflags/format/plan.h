/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The plan file, by which sboctl tells the plugin what to version.
 * docs/formats.md gives its syntax.
 */
#ifndef SBO_FORMAT_PLAN_H
#define SBO_FORMAT_PLAN_H

#include <stdbool.h>
#include <stdio.h>

#include <sbo/record.h>

#include "list.h"

#define SBO_PLAN_FORMAT 1
#define SBO_PLAN_MAX_FUNCTIONS 4096
/* Set for a compiler whose plan will not outlast the build, so that -MD must not name it. */
#define SBO_PLAN_TEMPORARY_VARIABLE "SBO_PLAN_IS_TEMPORARY"

/**
 * struct sbo_plan_version - one version of a function, other than base
 * @name: letters, digits, '_' and '-'; shorter than SBO_NAME_SIZE
 * @presets: applied in order on top of the user's flags; may be empty with @profile
 * @profile: the group in the profile file that guides it, or NULL
 * @scenarios: the scenarios in which it runs without a trial
 * @gain: its speed over base in training; 0 if not measured
 * @line: where it was read
 */
struct sbo_plan_version {
	char *name;
	struct sbo_words presets;
	char *profile;
	struct sbo_words scenarios;
	double gain;
	unsigned int line;
};

/**
 * struct sbo_plan_function - a function to version, or the reason not to
 * @symbol: the name as the linker spells it
 * @file: the end of its translation unit's path; NULL matches any
 * @share: percent of the run time in training; 0 if not measured
 * @fixed: its calls are too short to time, so it always runs its starting choice.
 *	Versions of its callers may list it in @callees, and then bypass it.
 * @callees: the functions of the same file that each version copies. Others are
 *	called as they are, through their own trampoline if they have one.
 * @versions: base is implied, and comes first
 * @base_scenarios: the scenarios in which base runs without a trial
 * @start: the version to run first at each instruction set level. NULL means the
 *	same as the level below, or base.
 * @alone: why it has no versions, or NULL
 * @line: where it was read
 */
struct sbo_plan_function {
	char *symbol;
	char *file;
	double share;
	bool fixed;
	struct sbo_words callees;
	SBO_LIST(struct sbo_plan_version) versions;
	struct sbo_words base_scenarios;
	char *start[SBO_NR_ISA_LEVELS];
	char *alone;
	unsigned int line;
};

/**
 * struct sbo_plan - a whole plan; all zeroes is an empty one
 * @machine: "x86_64" or "aarch64". A compiler for another ignores the plan, with a
 *	note. NULL suits any, but then no function may have a @start.
 * @profiles: the profile file, relative to the plan's folder, or NULL
 * @presets: a folder of the user's presets, relative to the plan's folder, or NULL
 * @relaxed_fp: as if -fmultiver_fp=relaxed were given
 * @guide: the group whose profile guides the code outside versions, or NULL
 * @functions: their position, from 1, is sbo_record.plan_index
 *
 * The plan owns every string, and sbo_plan_free() passes them to free().
 */
struct sbo_plan {
	char *machine;
	char *profiles;
	char *presets;
	bool relaxed_fp;
	char *guide;
	SBO_LIST(struct sbo_plan_function) functions;
};

/* Whether @name suits a version, a preset or a scenario. */
bool sbo_name_is_valid(const char *name);

/* Returns NULL, or a message to free() that names the file, the line and the remedy. */
char *sbo_plan_read(struct sbo_plan *plan, const char *path);
void sbo_plan_write(const struct sbo_plan *plan, FILE *out);
void sbo_plan_function_free(struct sbo_plan_function *function);
void sbo_plan_version_free(struct sbo_plan_version *version);
void sbo_plan_free(struct sbo_plan *plan);

#endif /* SBO_FORMAT_PLAN_H */
