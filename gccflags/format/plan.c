// SPDX-License-Identifier: GPL-3.0-or-later

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "isa.h"
#include "plan.h"
#include "text.h"

#define MAX_GAIN 1000000

bool sbo_name_is_valid(const char *name)
{
	size_t len = strspn(name, "abcdefghijklmnopqrstuvwxyz"
				  "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");

	return len && len < SBO_NAME_SIZE && !name[len];
}

static bool check_name(struct sbo_text *text, const char *name)
{
	return sbo_name_is_valid(name) ||
	       sbo_text_fail(text, "'%s' is not a name; use up to %d letters, digits, '_' and '-'",
			     name, SBO_NAME_SIZE - 1);
}

static struct sbo_plan_version *find_version(struct sbo_plan_function *function, const char *name)
{
	sbo_for_each(version, &function->versions)
		if (!strcmp(version->name, name))
			return version;
	return NULL;
}

static bool fail_no_version(struct sbo_text *text, const char *name)
{
	return sbo_text_fail(text, "no version '%s' is listed above; add 'version %s'", name, name);
}

static void read_version(struct sbo_text *text, struct sbo_plan_function *function)
{
	static const char usage[] = "NAME [PRESET...] [profile GROUP] [gain RATIO]";
	struct sbo_plan_version *version;
	char **words = text->words.items;

	if (!sbo_text_expect(text, 1, SIZE_MAX, usage) || !check_name(text, words[1]))
		return;
	if (!strcmp(words[1], "base") || find_version(function, words[1])) {
		sbo_text_fail(text, "the function already has a version '%s'; remove this line",
			      words[1]);
		return;
	}
	if (function->versions.len == SBO_MAX_VERSIONS - 1) {
		sbo_text_fail(text, "a function has at most %d versions, with base; remove some",
			      SBO_MAX_VERSIONS);
		return;
	}
	version = sbo_push(&function->versions);
	version->name = sbo_strdup(words[1]);
	version->line = text->line;
	for (size_t i = 2; i < text->words.len; i++) {
		bool is_gain = !strcasecmp(words[i], "gain");
		bool is_profile = !strcasecmp(words[i], "profile");

		if (((is_gain || is_profile) && i + 1 == text->words.len) ||
		    (is_profile && version->profile))
			sbo_text_fail(text, "expected 'version %s'", usage);
		else if (is_gain)
			sbo_text_decimal(text, words[++i], MAX_GAIN, &version->gain);
		else if (is_profile)
			version->profile = sbo_strdup(words[++i]);
		else if (check_name(text, words[i]))
			sbo_words_add(&version->presets, words[i]);
	}
	if (!version->presets.len && !version->profile)
		sbo_words_add(&version->presets, version->name);
}

static void read_start(struct sbo_text *text, const struct sbo_plan *plan,
		       struct sbo_plan_function *function)
{
	const struct sbo_machine *machine = sbo_machine_find(plan->machine ?: "");
	char **words = text->words.items;
	int level;

	if (!sbo_text_expect(text, 2, 2, "LEVEL VERSION"))
		return;
	if (!machine) {
		sbo_text_fail(text, "'start' needs a 'machine' line at the top of the plan");
		return;
	}
	level = sbo_isa_by_name(machine, words[1]);
	if (level < 0)
		sbo_text_fail(text, "unknown level '%s'; use %s, %s, %s or %s", words[1],
			      machine->level_names[0], machine->level_names[1],
			      machine->level_names[2], machine->level_names[3]);
	else if (function->start[level])
		sbo_text_fail(text, "'start %s' is given twice; remove one", words[1]);
	else if (strcmp(words[2], "base") != 0 && !find_version(function, words[2]))
		fail_no_version(text, words[2]);
	else
		function->start[level] = sbo_strdup(words[2]);
}

static void read_bind(struct sbo_text *text, struct sbo_plan_function *function)
{
	struct sbo_plan_version *version;
	char **words = text->words.items;

	if (!sbo_text_expect(text, 2, 2, "SCENARIO VERSION") || !check_name(text, words[1]))
		return;
	version = find_version(function, words[2]);
	if (version)
		sbo_words_add(&version->scenarios, words[1]);
	else if (!strcmp(words[2], "base"))
		sbo_words_add(&function->base_scenarios, words[1]);
	else
		fail_no_version(text, words[2]);
}

static void read_function_line(struct sbo_text *text, const struct sbo_plan *plan,
			       struct sbo_plan_function *function)
{
	if (sbo_text_is(text, "file")) {
		sbo_text_once(text, &function->file, "PATH");
	} else if (sbo_text_is(text, "share")) {
		if (sbo_text_expect(text, 1, 1, "PERCENT"))
			sbo_text_decimal(text, text->words.items[1], 100, &function->share);
	} else if (sbo_text_is(text, "fixed")) {
		function->fixed = sbo_text_expect(text, 0, 0, "");
	} else if (sbo_text_is(text, "callees")) {
		for (size_t i = 1; i < text->words.len; i++)
			sbo_words_add(&function->callees, text->words.items[i]);
	} else if (sbo_text_is(text, "version")) {
		read_version(text, function);
	} else if (sbo_text_is(text, "start")) {
		read_start(text, plan, function);
	} else if (sbo_text_is(text, "bind")) {
		read_bind(text, function);
	} else if (sbo_text_is(text, "alone")) {
		sbo_text_once(text, &function->alone, "\"REASON\"");
	} else {
		sbo_text_fail(
			text,
			"unknown keyword '%s'; a function takes file, share, fixed, callees, version, start, bind and alone",
			text->words.items[0]);
	}
}

static void read_top_line(struct sbo_text *text, struct sbo_plan *plan)
{
	if (sbo_text_is(text, "machine"))
		sbo_machine_read(text, &plan->machine);
	else if (sbo_text_is(text, "profiles"))
		sbo_text_once(text, &plan->profiles, "FILE");
	else if (sbo_text_is(text, "presets"))
		sbo_text_once(text, &plan->presets, "FOLDER");
	else if (sbo_text_is(text, "guide"))
		sbo_text_once(text, &plan->guide, "GROUP");
	else if (sbo_text_is(text, "relaxed-fp"))
		plan->relaxed_fp = sbo_text_expect(text, 0, 0, "");
	else
		sbo_text_fail(
			text,
			"unknown keyword '%s'; use machine, profiles, presets, guide, relaxed-fp or function",
			text->words.items[0]);
}

static void begin_function(struct sbo_text *text, struct sbo_plan *plan)
{
	struct sbo_plan_function *function;

	if (plan->functions.len == SBO_PLAN_MAX_FUNCTIONS) {
		sbo_text_fail(text, "a plan has at most %d functions; remove the coldest",
			      SBO_PLAN_MAX_FUNCTIONS);
		return;
	}
	function = sbo_push(&plan->functions);
	function->line = text->line;
	sbo_text_once(text, &function->symbol, "SYMBOL");
}

static void check_function(struct sbo_text *text, const struct sbo_plan *plan,
			   const struct sbo_plan_function *function)
{
	text->line = function->line;
	if (!function->alone == !function->versions.len)
		sbo_text_fail(text, "give '%s' either 'version' lines or an 'alone' line",
			      function->symbol);
	sbo_for_each(version, &function->versions) {
		text->line = version->line;
		if (version->profile && !plan->profiles)
			sbo_text_fail(text,
				      "'profile' needs a 'profiles' line at the top of the plan");
	}
}

char *sbo_plan_read(struct sbo_plan *plan, const char *path)
{
	struct sbo_text text;

	*plan = (struct sbo_plan){};
	sbo_text_open(&text, path);
	sbo_text_header(&text, "sbo-plan", SBO_PLAN_FORMAT);
	while (sbo_text_next(&text)) {
		if (sbo_text_is(&text, "function"))
			begin_function(&text, plan);
		else if (plan->functions.len)
			read_function_line(&text, plan,
					   &plan->functions.items[plan->functions.len - 1]);
		else
			read_top_line(&text, plan);
	}
	for (size_t i = 0; i < plan->functions.len && !text.error; i++)
		check_function(&text, plan, &plan->functions.items[i]);
	if (text.error)
		sbo_plan_free(plan);
	return sbo_text_close(&text);
}

void sbo_plan_version_free(struct sbo_plan_version *version)
{
	free(version->name);
	free(version->profile);
	sbo_words_free(&version->presets);
	sbo_words_free(&version->scenarios);
}

void sbo_plan_function_free(struct sbo_plan_function *function)
{
	free(function->symbol);
	free(function->file);
	free(function->alone);
	sbo_words_free(&function->callees);
	sbo_words_free(&function->base_scenarios);
	sbo_for_each(version, &function->versions)
		sbo_plan_version_free(version);
	free(function->versions.items);
	for (int level = 0; level < SBO_NR_ISA_LEVELS; level++)
		free(function->start[level]);
}

void sbo_plan_free(struct sbo_plan *plan)
{
	free(plan->machine);
	free(plan->profiles);
	free(plan->presets);
	free(plan->guide);
	sbo_for_each(function, &plan->functions)
		sbo_plan_function_free(function);
	free(plan->functions.items);
	*plan = (struct sbo_plan){};
}
