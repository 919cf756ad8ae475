// SPDX-License-Identifier: GPL-3.0-or-later
#include <math.h>
#include <string.h>

#include <linux/sbo.h>

#include "common/cli.h"
#include "fields.h"
#include "format/text.h"
#include "rules.h"

#define RULES_MAGIC "sbo-rules"
#define RULES_FORMAT 1

#define SYNTAX "NAME COUNTER [per COUNTER] above|below THRESHOLD [until THRESHOLD]"
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"
/* In millionths, this still fits 63 bits. */
#define MAX_THRESHOLD 1e12

__asm__(".pushsection .rodata\n"
	"shipped_rules: .incbin \"scenarios.rules\"\n"
	".byte 0\n"
	".popsection");
extern const char shipped_rules[] __attribute__((visibility("hidden")));

static bool take_keyword(char ***next, const char *keyword)
{
	if (!**next || g_ascii_strcasecmp(**next, keyword))
		return false;
	(*next)++;
	return true;
}

static bool syntax_error(const char *what, const char *found, GError **error)
{
	g_autofree char *instead = found ? g_strdup_printf(", not '%.80s'", found) : g_strdup("");

	return set_error(error, "expected %s%s; a rule is " SYNTAX, what, instead);
}

static bool take_name(char ***next, json_t *rule, GError **error)
{
	const char *word = **next;

	if (!word || !*word || word[strspn(word, NAME_CHARACTERS)] ||
	    strlen(word) >= SBO_LABEL_SIZE)
		return syntax_error("a name of at most 31 letters, digits, '_' and '-'", word,
				    error);
	json_object_set_new(rule, "name", json_string(*(*next)++));
	return true;
}

static bool take_counter(char ***next, json_t *rule, const char *key, GError **error)
{
	const char *word = **next;

	if (!word || !*word || word[strspn(word, NAME_CHARACTERS ":=.")] ||
	    strlen(word) >= SBO_COUNTER_NAME_SIZE)
		return syntax_error("a counter from 'sboctl events', of at most 63 characters",
				    word, error);
	json_object_set_new(rule, key, json_string(*(*next)++));
	return true;
}

static bool take_threshold(char ***next, double *threshold, GError **error)
{
	const char *word = **next;
	char *end = NULL;

	/* strtod() alone would also take a sign, hexadecimal and "nan". */
	if (word && strspn(word, G_CSET_DIGITS ".") && !strpbrk(word, "xX"))
		*threshold = g_ascii_strtod(word, &end);
	if (!end || *end ||
	    !(*threshold == 0 ||
	      (*threshold >= 1.0 / SBO_RULE_SCALE && *threshold <= MAX_THRESHOLD)))
		return syntax_error("0, or a number from 0.000001 to 1e12", word, error);
	(*next)++;
	*threshold = round(*threshold * SBO_RULE_SCALE) / SBO_RULE_SCALE;
	return true;
}

static bool take_thresholds(char ***next, json_t *rule, GError **error)
{
	bool below = take_keyword(next, "below");
	double enter = 0, leave;

	if (!below && !take_keyword(next, "above"))
		return syntax_error("'above' or 'below'", **next, error);
	if (!take_threshold(next, &enter, error))
		return false;
	leave = enter;
	if (take_keyword(next, "until") && !take_threshold(next, &leave, error))
		return false;
	if (**next)
		return syntax_error("the end of the rule", **next, error);
	if (below ? leave < enter : leave > enter)
		return set_error(error, "a scenario that starts %s %g cannot end at %g; swap them",
				 below ? "below" : "above", enter, leave);

	json_object_update_new(
		rule, json_pack("{s:b, s:f, s:f}", "below", below, "enter", enter, "leave", leave));
	return true;
}

json_t *rule_parse(char **words, GError **error)
{
	g_autoptr(json_t) rule = json_object();

	if (!take_name(&words, rule, error) || !take_counter(&words, rule, "counter", error) ||
	    (take_keyword(&words, "per") && !take_counter(&words, rule, "per", error)) ||
	    !take_thresholds(&words, rule, error))
		return NULL;
	return g_steal_pointer(&rule);
}

char *rule_condition(const json_t *rule)
{
	GString *text = g_string_new(field_text(rule, "counter"));

	if (*field_text(rule, "per"))
		g_string_append_printf(text, " per %s", field_text(rule, "per"));
	g_string_append_printf(text, " %s %.15g", field_flag(rule, "below") ? "below" : "above",
			       field_number(rule, "enter"));
	if (field_number(rule, "leave") != field_number(rule, "enter"))
		g_string_append_printf(text, " until %.15g", field_number(rule, "leave"));
	return g_string_free(text, FALSE);
}

void rules_write(const json_t *set, FILE *out)
{
	fprintf(out, RULES_MAGIC " %d\n", RULES_FORMAT);
	field_for_each(rule, set, "rules") {
		g_autofree char *condition = rule_condition(rule);

		print_safe(out, "%s %s\n", field_text(rule, "name"), condition);
	}
}

bool rules_fit(const json_t *set, GError **error)
{
	return field_length(set, "rules") <= SBO_MAX_RULES ||
	       set_error(error, "sbo.ko takes at most %d rules; remove some", SBO_MAX_RULES);
}

static bool add_rule(json_t *set, char **words, GError **error)
{
	g_autoptr(json_t) rule = rule_parse(words, error);

	if (!rule)
		return false;
	if (find_named(json_object_get(set, "rules"), words[0]) >= 0)
		return set_error(error, "'%s' is defined twice; rename or remove one", words[0]);
	json_array_append(json_object_get(set, "rules"), rule);
	return rules_fit(set, error);
}

static json_t *read_set(struct sbo_text *text, GError **error)
{
	g_autoptr(json_t) set = json_pack("{s:[]}", "rules");
	g_autofree char *failure = NULL;

	sbo_text_header(text, RULES_MAGIC, RULES_FORMAT);
	while (sbo_text_next(text)) {
		g_autoptr(GError) mistake = NULL;

		*sbo_push(&text->words) = NULL;
		if (!add_rule(set, text->words.items, &mistake))
			sbo_text_fail(text, "%s", mistake->message);
	}
	failure = sbo_text_close(text);
	if (!failure)
		return g_steal_pointer(&set);
	set_error(error, "%s", failure);
	return NULL;
}

json_t *rules_read(const char *path, GError **error)
{
	struct sbo_text text;

	sbo_text_open(&text, path);
	return read_set(&text, error);
}

json_t *rules_shipped(void)
{
	struct sbo_text text;

	sbo_text_open_string(&text, "scenarios.rules", shipped_rules);
	return read_set(&text, NULL);
}
