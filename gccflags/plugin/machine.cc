// SPDX-License-Identifier: GPL-3.0-or-later
/* Everything that differs between x86-64 and arm64. */

#include "plugin.h"

static void add_argument(char **list, const char *separator, const char *text)
{
	*list = reconcat(*list, *list, **list ? separator : "", text, NULL);
}

#if defined(TARGET_AVX512F)

const sbo_machine *this_machine()
{
	return sbo_machine_find("x86_64");
}

bool machine_rounds_loosely()
{
	return TARGET_FMA || TARGET_FMA4 || TARGET_AVX512F || (ix86_fpmath & FPMATH_387);
}

unsigned int abi_isa_level()
{
	return TARGET_AVX512F ? 3 : TARGET_AVX ? 2 : 1;
}

unsigned int abi_vector_bytes()
{
	return TARGET_AVX512F ? UINT_MAX : TARGET_AVX ? 32 : 16;
}

/* Features are listed one by one, because GCC does not inline across two values of arch=. */
static void add_feature(char **list, const char *feature)
{
	add_argument(list, ",", feature);
}

/* The user's -mno-FEATURE holds, unless a later flag of theirs undid it. */
static void repeat_user_features(char **list)
{
	bool removed = false;

	for (unsigned int i = 0; i < save_decoded_options_count; i++) {
		const cl_decoded_option *option = &save_decoded_options[i];
		const char *text = option->orig_option_with_args_text;

		if (option->opt_index == OPT_mgeneral_regs_only) {
			add_feature(list, "general-regs-only");
		} else if (startswith(text, "-mno-")) {
			if (sbo_isa_by_feature(this_machine(), text + strlen("-mno-")) < 0)
				continue;
			add_feature(list, text + strlen("-m"));
			removed = true;
		} else if (removed && startswith(text, "-m") &&
			   sbo_isa_by_feature(this_machine(), text + strlen("-m")) >= 0) {
			add_feature(list, text + strlen("-m"));
		}
	}
}

#elif defined(TARGET_SVE)

const sbo_machine *this_machine()
{
	return sbo_machine_find("aarch64");
}

bool machine_rounds_loosely()
{
	return true;
}

unsigned int abi_isa_level()
{
	return SBO_NR_ISA_LEVELS - 1;
}

unsigned int abi_vector_bytes()
{
	return UINT_MAX;
}

static void add_feature(char **list, const char *feature)
{
	*list = reconcat(*list, *list, "+", feature, NULL);
}

/* The user's -march=...+noFEATURE holds, as does -mcpu's. */
static void repeat_user_features(char **list)
{
	for (unsigned int i = 0; i < save_decoded_options_count; i++) {
		const cl_decoded_option *option = &save_decoded_options[i];
		const char *removed;

		if (option->opt_index != OPT_march_ && option->opt_index != OPT_mcpu_)
			continue;
		removed = strstr(option->arg, "+no");
		if (removed)
			add_feature(list, removed + 1);
	}
}

#else
#error "SBO supports x86-64 and arm64"
#endif

const char *why_machine_is_unsupported()
{
	return POINTER_SIZE == 64 && !BYTES_BIG_ENDIAN ?
		       NULL :
		       "SBO supports only 64-bit little-endian programs";
}

/* Returns what the target attribute would be given, or NULL_TREE to leave the target as it is. */
tree target_arguments(unsigned int isa, const sbo_words *tuning)
{
	char *list = xstrdup("");
	const char *tune = NULL;
	tree arguments = NULL_TREE;

	for (unsigned int level = 1; level <= isa; level++)
		for (const char *const *name = this_machine()->features[level]; *name; name++)
			add_feature(&list, *name);
	if (isa)
		repeat_user_features(&list);
	sbo_for_each(word, tuning) {
		/* GCC takes only one. */
		if (startswith(*word, "tune="))
			tune = *word;
		else
			add_argument(&list, ",", *word);
	}
	if (tune)
		add_argument(&list, ",", tune);
	if (*list)
		arguments = build_tree_list(NULL_TREE, build_string(strlen(list) + 1, list));
	free(list);
	return arguments;
}
