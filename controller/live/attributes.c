// SPDX-License-Identifier: GPL-3.0-or-later
#include <math.h>

#include <linux/sbo.h>
#include <netlink/attr.h>

#include "attributes.h"

enum kind {
	KIND_FLAG,
	KIND_U32,
	KIND_WORD, /* a u32 that stands for a word */
	KIND_PERMILLE,
	KIND_U64,
	KIND_HEX, /* a u64 whose top bit matters, which a JSON integer cannot hold */
	KIND_THRESHOLD,
	KIND_STRING,
	KIND_LIST, /* a nest that may repeat */
};

struct attribute {
	const char *key;
	enum kind kind;
	const char *const *words;
};

static const char *const scopes[] = { "system", "process", NULL };
static const char *const policies[] = { SBO_POLICY_ID_NAMES, NULL };
static const char *const scores[] = { SBO_SCORE_ID_NAMES, NULL };
static const char *const states[] = { SBO_STATE_NAMES, NULL };
static const char *const phases[] = { SBO_PHASE_ID_NAMES, NULL };

static const struct attribute attributes[SBO_A_MAX + 1] = {
	[SBO_A_SCOPE] = { "scope", KIND_WORD, scopes },
	[SBO_A_POLICY] = { "policy", KIND_WORD, policies },
	[SBO_A_VERSION] = { "version", KIND_STRING, NULL },
	[SBO_A_T1_NS] = { "t1_ns", KIND_U64, NULL },
	[SBO_A_T2_NS] = { "t2_ns", KIND_U64, NULL },
	[SBO_A_SCORE] = { "score", KIND_WORD, scores },
	[SBO_A_TICK_NS] = { "tick_ns", KIND_U32, NULL },
	[SBO_A_NR_ATTACHED] = { "attached", KIND_U32, NULL },
	[SBO_A_FOREIGN_PIDS] = { "foreign_pids", KIND_FLAG, NULL },
	[SBO_A_GENERATION] = { "generation", KIND_U32, NULL },
	[SBO_A_COUNTER] = { "counters", KIND_LIST, NULL },
	[SBO_A_RULE] = { "rules", KIND_LIST, NULL },
	[SBO_A_NAME] = { "name", KIND_STRING, NULL },
	[SBO_A_TYPE] = { "type", KIND_U32, NULL },
	[SBO_A_CONFIG] = { "config", KIND_HEX, NULL },
	[SBO_A_CONFIG1] = { "config1", KIND_HEX, NULL },
	[SBO_A_CONFIG2] = { "config2", KIND_HEX, NULL },
	[SBO_A_USABLE] = { "usable", KIND_FLAG, NULL },
	[SBO_A_NUMERATOR] = { "counter", KIND_STRING, NULL },
	[SBO_A_DENOMINATOR] = { "per", KIND_STRING, NULL },
	[SBO_A_ENTER] = { "enter", KIND_THRESHOLD, NULL },
	[SBO_A_LEAVE] = { "leave", KIND_THRESHOLD, NULL },
	[SBO_A_BELOW] = { "below", KIND_FLAG, NULL },
	[SBO_A_PID] = { "pid", KIND_U32, NULL },
	[SBO_A_TID] = { "tid", KIND_U32, NULL },
	[SBO_A_UID] = { "uid", KIND_U32, NULL },
	[SBO_A_COMM] = { "command", KIND_STRING, NULL },
	[SBO_A_STATE] = { "state", KIND_WORD, states },
	[SBO_A_TICKS] = { "ticks", KIND_U64, NULL },
	[SBO_A_TIME_NS] = { "time_ns", KIND_U64, NULL },
	[SBO_A_READING] = { "readings", KIND_LIST, NULL },
	[SBO_A_VALUE] = { "value", KIND_U64, NULL },
	[SBO_A_SCENARIO] = { "scenarios", KIND_LIST, NULL },
	[SBO_A_ACTIVE] = { "active", KIND_FLAG, NULL },
	[SBO_A_HOLDS] = { "holds", KIND_FLAG, NULL },
	[SBO_A_NOTED_POLICY] = { "follows", KIND_WORD, policies },
	[SBO_A_PHASE] = { "phase", KIND_WORD, phases },
	[SBO_A_CHOICE] = { "choices", KIND_LIST, NULL },
	[SBO_A_GAIN] = { "gain", KIND_PERMILLE, NULL },
	[SBO_A_SWITCHES] = { "switches", KIND_U32, NULL },
	[SBO_A_SEQ] = { "seq", KIND_U64, NULL },
	[SBO_A_LOST] = { "lost", KIND_U32, NULL },
	[SBO_A_CLOCK_NS] = { "clock_ns", KIND_U64, NULL },
};

static json_t *decode_u32(const struct attribute *attribute, uint32_t value)
{
	if (attribute->kind == KIND_PERMILLE)
		return value ? json_real(value / 1e3) : json_null();
	if (attribute->kind == KIND_WORD)
		return json_string(value < g_strv_length((char **)attribute->words) ?
					   attribute->words[value] :
					   "unknown");
	return json_integer(value);
}

static json_t *decode_u64(const struct attribute *attribute, uint64_t value)
{
	if (attribute->kind == KIND_HEX)
		return json_sprintf("0x%jx", (uintmax_t)value);
	if (attribute->kind == KIND_THRESHOLD)
		return json_real((double)value / SBO_RULE_SCALE);
	return json_integer((json_int_t)value);
}

static json_t *decode_value(const struct attribute *attribute, struct nlattr *nla)
{
	g_autofree char *text = NULL;

	switch (attribute->kind) {
	case KIND_FLAG:
		return json_true();
	case KIND_U32:
	case KIND_WORD:
	case KIND_PERMILLE:
		return nla_len(nla) == 4 ? decode_u32(attribute, nla_get_u32(nla)) : NULL;
	case KIND_U64:
	case KIND_HEX:
	case KIND_THRESHOLD:
		return nla_len(nla) == 8 ? decode_u64(attribute, nla_get_u64(nla)) : NULL;
	case KIND_STRING:
		text = g_strndup(nla_data(nla), nla_len(nla));
		return json_text(text);
	case KIND_LIST:
		return attributes_decode(nla_data(nla), nla_len(nla));
	}
	return NULL;
}

json_t *attributes_decode(struct nlattr *first, int length)
{
	json_t *object = json_object();
	struct nlattr *nla;
	int left;

	nla_for_each_attr(nla, first, length, left) {
		const struct attribute *attribute;

		if (nla_type(nla) > SBO_A_MAX || !attributes[nla_type(nla)].key)
			continue;
		attribute = &attributes[nla_type(nla)];
		if (attribute->kind != KIND_LIST) {
			json_object_set_new(object, attribute->key, decode_value(attribute, nla));
			continue;
		}
		if (!json_object_get(object, attribute->key))
			json_object_set_new(object, attribute->key, json_array());
		json_array_append_new(json_object_get(object, attribute->key),
				      decode_value(attribute, nla));
	}
	return object;
}

static uint32_t word_index(const char *const *words, const char *word)
{
	uint32_t index = 0;

	while (words[index] && g_strcmp0(words[index], word))
		index++;
	return index;
}

static bool encode_list(struct nl_msg *message, int type, const json_t *list)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		struct nlattr *nest = nla_nest_start(message, type);

		if (!nest || !attributes_encode(message, json_array_get(list, i)) ||
		    nla_nest_end(message, nest))
			return false;
	}
	return true;
}

static bool encode_value(struct nl_msg *message, int type, const json_t *value)
{
	const char *text = json_string_value(value);

	switch (attributes[type].kind) {
	case KIND_FLAG:
		return !json_is_true(value) || !nla_put_flag(message, type);
	case KIND_U32:
		return !nla_put_u32(message, type, json_integer_value(value));
	case KIND_WORD:
		return !nla_put_u32(message, type, word_index(attributes[type].words, text));
	case KIND_PERMILLE:
		return !nla_put_u32(message, type, lround(json_number_value(value) * 1e3));
	case KIND_U64:
		return !nla_put_u64(message, type, json_integer_value(value));
	case KIND_HEX:
		return !nla_put_u64(message, type, g_ascii_strtoull(text, NULL, 16));
	case KIND_THRESHOLD:
		return !nla_put_u64(message, type,
				    llround(json_number_value(value) * SBO_RULE_SCALE));
	case KIND_STRING:
		return !nla_put_string(message, type, text);
	case KIND_LIST:
		return encode_list(message, type, value);
	}
	return false;
}

bool attributes_encode(struct nl_msg *message, const json_t *object)
{
	for (int type = 0; type <= SBO_A_MAX; type++) {
		const json_t *value = json_object_get(object, attributes[type].key);

		if (value && !json_is_null(value) && !encode_value(message, type, value))
			return false;
	}
	return true;
}
