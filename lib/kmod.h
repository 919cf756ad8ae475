/* SPDX-License-Identifier: MIT */
/* The kmod engine: signals and settings from the module's page, and notes back to it. */
#ifndef SBO_KMOD_H
#define SBO_KMOD_H

#include "runtime.h"

/* Leaves its arguments alone if the module is absent or unwilling. */
void sbo_kmod_open(struct sbo_runtime *runtime, struct sbo_settings *published);
/* Prepares for a new thread. Returns true if it found settings newer than those of start-up. */
bool sbo_kmod_welcome(struct sbo_thread *thread);
void sbo_kmod_poll(struct sbo_thread *thread);

/* Shows a function's choice to sboctl top, and to sboctl monitor too if it is @news. */
void sbo_note_choice(const struct sbo_function *function, struct sbo_thread *thread,
		     const struct sbo_function_state *state, bool news);

#endif /* SBO_KMOD_H */
