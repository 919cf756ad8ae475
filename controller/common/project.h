/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds the project in the current directory, through its own build system. */
#ifndef SBOCTL_PROJECT_H
#define SBOCTL_PROJECT_H

#include "workload.h"

/* Holds the compiler shims and the lock; a command may keep its own files here too. */
#define PROJECT_STATE_DIR ".sbo"
#define PROJECT_PLAN "sbo.plan"

struct project;

/* What a build adds to the user's compile and link lines. A NULL recipe is the plain build. */
struct build_recipe {
	const char *const *flags; /* for sbo-cc, after the user's own; NULL-terminated */
	const char *const *env; /* NAME=VALUE for the compiler; may be NULL */
	bool keep_symbols; /* even if the build runs strip */
};

struct compilation {
	char *directory; /* where the compiler ran */
	char *source; /* absolute */
	char *output; /* absolute; the linked file, if one command compiled and linked */
};

/* What the last build did. Configure probes are not in it. */
struct build_log {
	GPtrArray *compiled; /* struct compilation */
	GPtrArray *linked; /* absolute paths, as the linker wrote them */
	GPtrArray *binaries; /* absolute paths of executables and shared libraries, as left */
	double seconds;
};

/*
 * Takes the project's lock, installs the shims and calls interrupt_catch(). Only
 * project_build() and project_restore() need a @workload.
 */
struct project *project_open(const struct workload *workload, GError **error);
void project_close(struct project *project);

/* Runs --clean, then --build. Compiling nothing is an error. */
bool project_build(struct project *project, const struct build_recipe *recipe, GError **error);

/* For a build that the caller runs: the environment in which it follows @recipe. */
char **project_environ(struct project *project, const struct build_recipe *recipe, GError **error);
bool project_called_compiler(const struct project *project);

/* Valid until the next build. */
const struct build_log *project_last_build(const struct project *project);

/*
 * Makes the plain build again, unless the tree holds nothing else. Call it on every way out
 * that is not meant to leave another build in place. After an interrupt it builds all the
 * same; a second interrupt stops it. The error says what state the tree is in.
 */
bool project_restore(struct project *project, GError **error);

/* The absolute path of PROJECT_STATE_DIR/@name. */
char *project_state_path(const struct project *project, const char *name);

/* The absolute path of a file, such as "aestimo.so", that SBO keeps for its compiler. */
char *project_compiler_file(const struct project *project, const char *name, GError **error);

#endif
