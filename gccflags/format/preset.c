// SPDX-License-Identifier: GPL-3.0-or-later

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "isa.h"
#include "preset.h"
#include "text.h"

#define MAX_PRIORITY 1000

const char *const sbo_rewrite_names[] = { "disjoint", "select", "divert", "pack",
					  "scan",     "slice",	"narrow", NULL };

static const char *after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

/* A version may use only those instructions whose presence libsbo checks. */
static bool add_machine_flag(struct sbo_text *text, struct sbo_preset *preset, const char *flag)
{
	const struct sbo_machine *machine = sbo_machine_find(preset->machine ?: "x86_64");
	const char *arch = after(flag, "-march="), *removed = after(flag, "-mno-");
	int level;

	if (!preset->machine)
		preset->machine = sbo_strdup(machine->name);
	if (after(flag, "-mtune=") || after(flag, "-mprefer-vector-width=") ||
	    (removed && sbo_isa_by_feature(machine, removed) > 0)) {
		sbo_words_add(&preset->tuning, flag + 2);
		return true;
	}
	level = arch ? sbo_isa_by_arch(machine, arch) : sbo_isa_by_feature(machine, flag + 2);
	if (level < 0)
		return sbo_text_fail(
			text, "a preset cannot use '%s'; use -mtune=, or -march= with %s, %s or %s",
			flag, machine->arch[1], machine->arch[2], machine->arch[3]);
	if ((unsigned int)level > preset->isa)
		preset->isa = level;
	return true;
}

static void read_flags(struct sbo_text *text, struct sbo_preset *preset)
{
	preset->line = text->line;
	for (size_t i = 1; i < text->words.len; i++) {
		const char *flag = text->words.items[i];

		if (after(flag, "-m")) {
			add_machine_flag(text, preset, flag);
		} else if (!strcmp(flag, "--param") && i + 1 < text->words.len) {
			*sbo_push(&preset->flags) =
				sbo_printf("--param=%s", text->words.items[++i]);
		} else if (after(flag, "-O") || after(flag, "-f") || after(flag, "--param=")) {
			sbo_words_add(&preset->flags, flag);
		} else {
			sbo_text_fail(text, "a preset takes -O, -f, -m and --param flags, not '%s'",
				      flag);
		}
	}
}

static void read_search(struct sbo_text *text, struct sbo_preset *preset)
{
	static const char usage[] = "start|tweak [PRIORITY]";
	uint64_t priority = 0;

	if (!sbo_text_expect(text, 1, 2, usage))
		return;
	if (!strcasecmp(text->words.items[1], "start"))
		preset->search = SBO_SEARCH_START;
	else if (!strcasecmp(text->words.items[1], "tweak"))
		preset->search = SBO_SEARCH_TWEAK;
	else
		sbo_text_fail(text, "expected 'search %s'", usage);
	if (text->words.len > 2)
		sbo_text_integer(text, text->words.items[2], MAX_PRIORITY, &priority);
	preset->priority = (unsigned int)priority;
}

static void read_rewrite(struct sbo_text *text, struct sbo_preset *preset, const char *name)
{
	for (unsigned int bit = 0; sbo_rewrite_names[bit]; bit++) {
		if (!strcasecmp(name, sbo_rewrite_names[bit])) {
			preset->rewrites |= 1U << bit;
			return;
		}
	}
	sbo_text_fail(text, "there is no rewrite '%s'; use %s", name,
		      "disjoint, select, divert, pack, scan, slice or narrow");
}

static void read_rewrites(struct sbo_text *text, struct sbo_preset *preset)
{
	if (sbo_text_expect(text, 1, text->words.len, "NAME..."))
		for (size_t i = 1; i < text->words.len; i++)
			read_rewrite(text, preset, text->words.items[i]);
}

static void read_line(struct sbo_text *text, struct sbo_preset *preset)
{
	if (sbo_text_is(text, "flags")) {
		read_flags(text, preset);
	} else if (sbo_text_is(text, "rewrite")) {
		read_rewrites(text, preset);
	} else if (sbo_text_is(text, "search")) {
		read_search(text, preset);
	} else if (sbo_text_is(text, "machine")) {
		if (preset->line)
			sbo_text_fail(text, "put 'machine' before 'flags'");
		else
			sbo_machine_read(text, &preset->machine);
	} else if (sbo_text_is(text, "specialize")) {
		preset->specialize = sbo_text_expect(text, 0, 0, "");
	} else {
		sbo_text_fail(
			text,
			"unknown keyword '%s'; use machine, flags, rewrite, specialize or search",
			text->words.items[0]);
	}
}

char *sbo_preset_read(struct sbo_preset *preset, const char *path)
{
	struct sbo_text text;

	*preset = (struct sbo_preset){};
	sbo_text_open(&text, path);
	sbo_text_header(&text, "sbo-preset", SBO_PRESET_FORMAT);
	while (sbo_text_next(&text))
		read_line(&text, preset);
	preset->needs_profile = preset->specialize && !preset->line && !preset->rewrites;
	if (text.error)
		sbo_preset_free(preset);
	return sbo_text_close(&text);
}

void sbo_preset_free(struct sbo_preset *preset)
{
	free(preset->machine);
	sbo_words_free(&preset->flags);
	sbo_words_free(&preset->tuning);
	*preset = (struct sbo_preset){};
}
