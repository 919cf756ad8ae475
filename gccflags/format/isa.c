// SPDX-License-Identifier: GPL-3.0-or-later

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "isa.h"

static const struct sbo_machine x86_64 = {
	.name = "x86_64",
	.level_names = { SBO_ISA_NAMES_X86_64 },
	.features[0] = { "mmx", "sse", "sse2" },
	.features[1] = { "sse3", "ssse3", "sse4.1", "sse4.2", "sse4", "popcnt", "cx16", "sahf" },
	.features[2] = { "avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave" },
	.features[3] = { "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl" },
	.arch = { "x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4" },
};

static const struct sbo_machine aarch64 = {
	.name = "aarch64",
	.level_names = { SBO_ISA_NAMES_AARCH64 },
	.features = { { "fp", "simd" }, { "dotprod" }, { "sve" }, { "sve2" } },
	.arch = { "armv8-a", "armv8.2-a+dotprod", "armv8.2-a+sve", "armv8.2-a+sve2" },
};

const struct sbo_machine *sbo_machine_find(const char *name)
{
	if (!strcasecmp(name, x86_64.name))
		return &x86_64;
	return !strcasecmp(name, aarch64.name) ? &aarch64 : NULL;
}

static int find_level(const char *const names[SBO_NR_ISA_LEVELS], const char *name)
{
	for (int level = 0; level < SBO_NR_ISA_LEVELS; level++)
		if (!strcasecmp(names[level], name))
			return level;
	return -1;
}

int sbo_isa_by_name(const struct sbo_machine *machine, const char *name)
{
	return find_level(machine->level_names, name);
}

int sbo_isa_by_arch(const struct sbo_machine *machine, const char *arch)
{
	return find_level(machine->arch, arch);
}

int sbo_isa_by_feature(const struct sbo_machine *machine, const char *feature)
{
	for (int level = 0; level < SBO_NR_ISA_LEVELS; level++)
		for (const char *const *name = machine->features[level]; *name; name++)
			if (!strcmp(*name, feature))
				return level;
	return -1;
}

void sbo_machine_read(struct sbo_text *text, char **name)
{
	const struct sbo_machine *machine;

	if (!sbo_text_once(text, name, "x86_64|aarch64"))
		return;
	machine = sbo_machine_find(*name);
	if (!machine) {
		sbo_text_fail(text, "unknown machine '%s'; use x86_64 or aarch64", *name);
		return;
	}
	free(*name);
	*name = sbo_strdup(machine->name);
}
