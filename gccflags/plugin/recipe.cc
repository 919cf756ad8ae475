// SPDX-License-Identifier: GPL-3.0-or-later
/* Turns a version's presets into GCC's per-function options. Presets only add to the user's. */

#include "plugin.h"

/* The options that decide what a program means, or how well it is hardened. */
#define FOR_EACH_PROMISE(X)                 \
	X(flag_associative_math)            \
	X(flag_asynchronous_unwind_tables)  \
	X(flag_auto_var_init)               \
	X(flag_complex_method)              \
	FOR_EACH_COMPLEX_FLAG(X)            \
	X(flag_delete_dead_exceptions)      \
	X(flag_delete_null_pointer_checks)  \
	X(flag_errno_math)                  \
	X(flag_exceptions)                  \
	X(flag_excess_precision)            \
	X(flag_finite_loops)                \
	X(flag_finite_math_only)            \
	X(flag_float_store)                 \
	X(flag_fp_contract_mode)            \
	X(flag_harden_compares)             \
	X(flag_harden_conditional_branches) \
	X(flag_non_call_exceptions)         \
	X(flag_omit_frame_pointer)          \
	X(flag_pcc_struct_return)           \
	X(flag_reciprocal_math)             \
	X(flag_rounding_math)               \
	X(flag_signaling_nans)              \
	X(flag_signed_zeros)                \
	X(flag_stack_clash_protection)      \
	X(flag_stack_protect)               \
	X(flag_store_data_races)            \
	X(flag_strict_aliasing)             \
	X(flag_trapping_math)               \
	X(flag_trapv)                       \
	X(flag_tree_parallelize_loops)      \
	X(flag_unsafe_math_optimizations)   \
	X(flag_unwind_tables)               \
	X(flag_var_tracking)                \
	X(flag_var_tracking_assignments)    \
	X(flag_wrapv)                       \
	X(flag_wrapv_pointer)

static bool same_promises(const gcc_options *left, const gcc_options *right)
{
#define COMPARE(option)                            \
	if (left->x_##option != right->x_##option) \
		return false;
	FOR_EACH_PROMISE(COMPARE)
	return true;
}

static void keep_promises(const gcc_options *user)
{
#define KEEP(option) global_options.x_##option = user->x_##option;
	FOR_EACH_PROMISE(KEEP)
	/* A program's own memset() must not become a call of itself. */
	if (flag_no_builtin)
		KEEP(flag_tree_loop_distribute_patterns)
}

static bool is_level(const cl_decoded_option &option)
{
	return startswith(option.orig_option_with_args_text, "-O");
}

static bool decode_preset(const named_preset *named, vec<cl_decoded_option> *flags)
{
	auto_vec<const char *> words;
	cl_decoded_option *decoded;
	unsigned int count;

	words.safe_push("");
	sbo_for_each(flag, &named->preset.flags)
		words.safe_push(*flag);
	decode_cmdline_options_to_array_default_mask(words.length(), words.address(), &decoded,
						     &count);
	for (unsigned int i = 1; i < count; i++) {
		const cl_decoded_option &option = decoded[i];

		if (option.errors || option.opt_index >= cl_options_count ||
		    option.opt_index == OPT_Ofast ||
		    !(cl_options[option.opt_index].flags & CL_OPTIMIZATION)) {
			error("%s:%u: a version cannot have %qs; %s", named->path,
			      named->preset.line, option.orig_option_with_args_text,
			      "use flags from gcc --help=optimizers, and their parameters");
			break;
		}
		/* -Ofast is -O3 already, and another level would undo the rest of it. */
		if (!is_level(option) || !optimize_fast)
			flags->safe_push(option);
	}
	free(decoded);
	return !seen_error();
}

/* The user's level comes first and their other flags last, so that those win. */
static void apply_flags(const vec<cl_decoded_option> &flags, bool only_levels)
{
	auto_vec<cl_decoded_option> all;

	all.safe_push(save_decoded_options[0]);
	for (const cl_decoded_option &option : *save_opt_decoded_options)
		if (is_level(option))
			all.safe_push(option);
	for (const cl_decoded_option &option : flags)
		if (is_level(option) || !only_levels)
			all.safe_push(option);
	for (const cl_decoded_option &option : *save_opt_decoded_options)
		if (!is_level(option))
			all.safe_push(option);
	decode_options(&global_options, &global_options_set, all.address(), all.length(),
		       UNKNOWN_LOCATION, global_dc, NULL);
	targetm.override_options_after_change();
}

struct saved_options {
	gcc_options values = global_options;
	gcc_options set = global_options_set;

	void restore() const
	{
		global_options = values;
		global_options_set = set;
	}
};

static bool breaks_a_promise(const vec<cl_decoded_option> &flags)
{
	saved_options user;

	apply_flags(flags, true);

	gcc_options levels_only = global_options;

	user.restore();
	apply_flags(flags, false);

	bool broken = !same_promises(&levels_only, &global_options);

	user.restore();
	return broken;
}

static tree optimization_for(const vec<cl_decoded_option> &flags)
{
	bool may_fuse = settings.relaxed_fp && fp_is_loose();
	saved_options user;

	apply_flags(flags, false);
	keep_promises(&user.values);
	if (!may_fuse)
		flag_fp_contract_mode = FP_CONTRACT_OFF;

	tree node = build_optimization_node(&global_options, &global_options_set);

	user.restore();
	return node;
}

static bool add_preset(const char *name, unsigned int plan_line, recipe *result,
		       vec<cl_decoded_option> *flags, sbo_words *tuning)
{
	const named_preset *named = find_preset(name, plan_line);

	if (!named || !decode_preset(named, flags))
		return false;
	if (breaks_a_promise(*flags)) {
		error("%s:%u: these flags could change results or weaken hardening; %s",
		      named->path, named->preset.line, "give them to the whole build instead");
		return false;
	}
	sbo_for_each(word, &named->preset.tuning)
		sbo_words_add(tuning, *word);
	result->isa = MAX(result->isa, named->preset.isa);
	result->rewrites |= named->preset.rewrites;
	result->specialize |= named->preset.specialize;
	return true;
}

/* The target hook works on a declaration, so it is lent one. */
static bool add_target(recipe *result, const sbo_words *tuning)
{
	tree arguments = target_arguments(result->isa, tuning);
	tree scratch = build_fn_decl("sbo", build_function_type_list(void_type_node, NULL_TREE));

	DECL_FUNCTION_SPECIFIC_OPTIMIZATION(scratch) = result->optimization;
	if (arguments && !targetm.target_option.valid_attribute_p(scratch, NULL_TREE, arguments, 0))
		return false;
	result->optimization = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(scratch);
	result->target = DECL_FUNCTION_SPECIFIC_TARGET(scratch);
	/* On arm64 the hook leaves its work in the global options. */
	cl_target_option_restore(&global_options, &global_options_set,
				 TREE_TARGET_OPTION(target_option_default_node));
	return true;
}

bool make_recipe(const sbo_plan_version *version, recipe *result)
{
	auto_vec<cl_decoded_option> flags;
	sbo_words tuning = {};
	bool good = true;

	*result = {};
	if (version->profile)
		good = add_preset(PROFILE_PRESET, version->line, result, &flags, &tuning);
	sbo_for_each(name, &version->presets)
		good = good && add_preset(*name, version->line, result, &flags, &tuning);
	if (good) {
		result->optimization = optimization_for(flags);
		good = add_target(result, &tuning);
	}
	sbo_words_free(&tuning);
	return good;
}

/* GCC lets a file grow only so far, and each version should get what a file of its own would. */
void scale_unit_limits(unsigned int copies)
{
	cl_optimization *defaults = TREE_OPTIMIZATION(optimization_default_node);

#define SCALE(param) \
	defaults->x_##param = (param) = (int)MIN((int64_t)(param)*copies, INT_MAX / 256)
	SCALE(param_large_unit_insns);
	SCALE(param_ipa_cp_large_unit_insns);
}
