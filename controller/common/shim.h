/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The scripts that stand in for the compilers during a build. Each notes how it was called,
 * then runs either the compiler or sbo-cc. Outside a build, each is just the compiler.
 */
#ifndef SBOCTL_SHIM_H
#define SBOCTL_SHIM_H

#include "project.h"

struct shims;

/* Writes one into @state_folder for every GCC on PATH, or in CC or CXX, that the plugin fits. */
struct shims *shims_install(const char *state_folder, GError **error);
void shims_free(struct shims *shims);

/* Starts an empty log. Returns the environment in which a build follows @recipe. */
char **shims_begin_build(const struct shims *shims, const struct build_recipe *recipe,
			 GError **error);

/* The calls since then: vectors of the compiler's directory and then its arguments. */
GPtrArray *shims_read_log(const struct shims *shims);

/* The folder of SBO's files for @compiler; NULL if it has none. */
char *compiler_folder(const char *compiler);

#endif
