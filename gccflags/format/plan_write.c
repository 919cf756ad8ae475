// SPDX-License-Identifier: GPL-3.0-or-later

#include <string.h>

#include "isa.h"
#include "plan.h"
#include "text.h"

#define CALLEE_COLUMNS 80

/* Anything less would be written as 0, which reads as absent. */
#define LEAST_DECIMAL 0.005

/* Writes nothing for a NULL @value. */
static void write_line(const char *keyword, const char *value, FILE *out)
{
	if (!value)
		return;
	fputs(keyword, out);
	sbo_text_write_word(value, out);
	putc('\n', out);
}

static void write_callees(const struct sbo_words *callees, FILE *out)
{
	for (size_t i = 0; i < callees->len;) {
		size_t columns = 0;

		fputs("\tcallees", out);
		do {
			sbo_text_write_word(callees->items[i], out);
			columns += strlen(callees->items[i++]) + 1;
		} while (i < callees->len && columns + strlen(callees->items[i]) < CALLEE_COLUMNS);
		putc('\n', out);
	}
}

static void write_version(const struct sbo_plan_version *version, FILE *out)
{
	fprintf(out, "\tversion %s", version->name);
	if (version->profile || version->presets.len != 1 ||
	    strcmp(version->presets.items[0], version->name) != 0)
		sbo_for_each(preset, &version->presets)
			sbo_text_write_word(*preset, out);
	if (version->profile) {
		fputs(" profile", out);
		sbo_text_write_word(version->profile, out);
	}
	if (version->gain >= LEAST_DECIMAL) {
		fputs(" gain", out);
		sbo_text_write_decimal(version->gain, out);
	}
	putc('\n', out);
}

static void write_bindings(const struct sbo_words *scenarios, const char *version, FILE *out)
{
	sbo_for_each(scenario, scenarios)
		fprintf(out, "\tbind %s %s\n", *scenario, version);
}

static void write_function(const struct sbo_plan_function *function,
			   const struct sbo_machine *machine, FILE *out)
{
	write_line("\nfunction", function->symbol, out);
	write_line("\tfile", function->file, out);
	if (function->share >= LEAST_DECIMAL) {
		fputs("\tshare", out);
		sbo_text_write_decimal(function->share, out);
		putc('\n', out);
	}
	write_line("\talone", function->alone, out);
	if (function->fixed)
		fputs("\tfixed\n", out);
	write_callees(&function->callees, out);
	sbo_for_each(version, &function->versions)
		write_version(version, out);
	for (int level = 0; machine && level < SBO_NR_ISA_LEVELS; level++)
		if (function->start[level])
			fprintf(out, "\tstart %s %s\n", machine->level_names[level],
				function->start[level]);
	write_bindings(&function->base_scenarios, "base", out);
	sbo_for_each(version, &function->versions)
		write_bindings(&version->scenarios, version->name, out);
}

void sbo_plan_write(const struct sbo_plan *plan, FILE *out)
{
	fprintf(out, "sbo-plan %d\n", SBO_PLAN_FORMAT);
	write_line("machine", plan->machine, out);
	write_line("profiles", plan->profiles, out);
	write_line("presets", plan->presets, out);
	write_line("guide", plan->guide, out);
	if (plan->relaxed_fp)
		fputs("relaxed-fp\n", out);
	sbo_for_each(function, &plan->functions)
		write_function(function, sbo_machine_find(plan->machine ?: ""), out);
}
