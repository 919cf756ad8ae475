// SPDX-License-Identifier: MIT
/* The text forms of settings. Tables hold no pointers, which would need relocating. */
#include <stdint.h>
#include <string.h>

#include <sbo/parse.h>
#include <sbo/record.h>

#define WORD_SIZE 9

static const char policy_names[SBO_NR_POLICY_IDS][WORD_SIZE] = { SBO_POLICY_ID_NAMES };

#ifdef __aarch64__
static const char isa_names[SBO_NR_ISA_LEVELS][WORD_SIZE] = { SBO_ISA_NAMES_AARCH64 };
#define EXPECTED_ISA "expected baseline, dotprod, sve or sve2"
#else
static const char isa_names[SBO_NR_ISA_LEVELS][WORD_SIZE] = { SBO_ISA_NAMES_X86_64 };
#define EXPECTED_ISA "expected baseline, v2, v3 or v4"
#endif

static int find_word(const char (*words)[WORD_SIZE], int nr_words, const char *text)
{
	while (nr_words-- && strcmp(words[nr_words], text) != 0)
		;
	return nr_words;
}

static int is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static int is_name_char(char c)
{
	return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '-';
}

const char *sbo_parse_duration(const char *text, __u64 *ns)
{
	static const char units[][WORD_SIZE] = { "ns", "us", "ms", "s" };
	static const char expected[] = "expected a time from 1us to 86400s, such as 20ms";
	const char *suffix = text;
	uint64_t unit = 1, value = 0;
	int power;

	while (is_digit(*suffix) || *suffix == '.')
		suffix++;
	power = find_word(units, sizeof(units) / sizeof(units[0]), suffix);
	if (power < 0)
		return expected;
	while (power--)
		unit *= 1000;

	for (; is_digit(*text) && value <= SBO_MAX_PHASE_NS; text++)
		value = value * 10 + (*text - '0') * unit;
	if (*text == '.') {
		while (is_digit(*++text)) {
			unit /= 10;
			value += (*text - '0') * unit;
		}
	}
	if (text != suffix || value < SBO_MIN_PHASE_NS || value > SBO_MAX_PHASE_NS)
		return expected;
	*ns = value;
	return NULL;
}

const char *sbo_parse_policy(const char *text, struct sbo_settings *settings)
{
	static const char pin[] = "pin:";
	int policy = find_word(policy_names, SBO_NR_POLICY_IDS, text);
	const char *version = "";
	size_t length = 0;

	if (strncmp(text, pin, strlen(pin)) == 0) {
		policy = SBO_POLICY_ID_PIN;
		version = text + strlen(pin);
		while (is_name_char(version[length]))
			length++;
	}
	if (policy < 0 || (policy == SBO_POLICY_ID_PIN && !length))
		return "expected adaptive, oaaao, pin:VERSION, rotate or off";
	if (version[length] || length >= sizeof(settings->version))
		return "expected a version of at most 31 letters, digits, '_' and '-'";
	settings->policy = policy;
	strncpy(settings->version, version, sizeof(settings->version) - 1);
	settings->version[sizeof(settings->version) - 1] = '\0';
	return NULL;
}

const char *sbo_parse_isa(const char *text, unsigned int *level)
{
	int found = find_word(isa_names, SBO_NR_ISA_LEVELS, text);

	if (found < 0)
		return EXPECTED_ISA;
	*level = found;
	return NULL;
}

const char *sbo_policy_name(enum sbo_policy_id policy)
{
	return policy_names[policy];
}

const char *sbo_isa_name(unsigned int level)
{
	return isa_names[level];
}
