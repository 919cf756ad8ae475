/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The instruction set levels of each machine, and the features that make them up. */
#ifndef SBO_FORMAT_ISA_H
#define SBO_FORMAT_ISA_H

#include <sbo/record.h>

#include "text.h"

/**
 * struct sbo_machine - an architecture that SBO supports
 * @name: as plans and presets spell it
 * @level_names: as plans and SBO_MAX_ISA spell them
 * @features: what each level adds to the one before, as GCC spells it
 * @arch: the -march= value of each level
 */
struct sbo_machine {
	const char *name;
	const char *level_names[SBO_NR_ISA_LEVELS];
	const char *features[SBO_NR_ISA_LEVELS][12];
	const char *arch[SBO_NR_ISA_LEVELS];
};

/* These return NULL or -1 for a name they do not know. */
const struct sbo_machine *sbo_machine_find(const char *name);
int sbo_isa_by_name(const struct sbo_machine *machine, const char *name);
int sbo_isa_by_arch(const struct sbo_machine *machine, const char *arch);
int sbo_isa_by_feature(const struct sbo_machine *machine, const char *feature);

/* Reads the line "machine NAME" into *@name, in its usual spelling. */
void sbo_machine_read(struct sbo_text *text, char **name);

#endif /* SBO_FORMAT_ISA_H */
