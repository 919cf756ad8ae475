/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What the plugin's files offer each other. Trees and nodes are held only within
 * one pass, where GCC's garbage collector does not run.
 */
#ifndef SBO_PLUGIN_H
#define SBO_PLUGIN_H

#include "gcc-compat.h"

extern "C" {
#include "format/dump.h"
#include "format/isa.h"
#include "format/plan.h"
#include "format/preset.h"
#include "format/profile.h"
}

#define ATTRIBUTE_MULTIVER "sbo_multiver"
/* No source can spell these, because of the space. */
#define ATTRIBUTE_ROOT "sbo root"
#define ATTRIBUTE_HELD "sbo held"
#define ATTRIBUTE_PROFILED "sbo profiled"
/* Its argument is the version's rewrites. */
#define ATTRIBUTE_VERSION "sbo version"

typedef hash_set<cgraph_node *> node_set;

/* main.cc */

void insert_before(const char *plugin, opt_pass *pass, const char *next);

/* settings.cc: the -fmultiver flags, and the files they name. */

enum training {
	TRAIN_NONE,
	TRAIN_COUNT,
	TRAIN_SAMPLE
};

/**
 * struct settings - what the user asked for
 * @given: there was a -fmultiver flag
 * @funcs: the names in -fmultiver_funcs
 * @listed: the versions of those functions and of marked ones, in a plan's form
 * @alternate: they all switch together
 * @relaxed_fp: floating-point results may change where the user's flags allow it
 * @training: how the program is to be profiled
 * @plan_path: or NULL
 * @plan: empty without @plan_path
 * @preset_folders: searched in order
 */
struct settings {
	bool given;
	sbo_words funcs;
	sbo_plan_function listed;
	bool alternate;
	bool relaxed_fp;
	enum training training;
	const char *plan_path;
	sbo_plan plan;
	sbo_words preset_folders;
};

extern struct settings settings;

bool read_settings(const char *plugin_path);
char *path_beside_plan(const char *name);
const char *unit_path();
/* Whether @file, as a plan or a profile spells it, means this translation unit. */
bool is_this_unit(const char *file);

/* presets.cc: finding a preset's file. */

/* Comes before the presets of a version that a profile guides. */
#define PROFILE_PRESET "profile"

struct named_preset {
	char *name;
	char *path;
	sbo_preset preset;
};

/* Returns NULL after an error, which names @plan_line unless that is 0. */
const named_preset *find_preset(const char *name, unsigned int plan_line);

/* dependencies.cc: a callback for PLUGIN_INCLUDE_FILE. */

void declare_dependencies(void *entered, void *plugin_path);

/* machine.cc: what depends on the target. */

const sbo_machine *this_machine();
const char *why_machine_is_unsupported();
bool machine_rounds_loosely();
/* Versions above this level pass some vectors differently: those wider than these bytes. */
unsigned int abi_isa_level();
unsigned int abi_vector_bytes();
tree target_arguments(unsigned int isa, const sbo_words *tuning);

/* recipe.cc: from presets to GCC's per-function options. */

struct recipe {
	tree optimization;
	tree target;
	unsigned int isa;
	unsigned int rewrites;
	bool specialize;
};

bool make_recipe(const sbo_plan_version *version, recipe *result);
void scale_unit_limits(unsigned int copies);

/* symbols.cc: small questions about functions. */

const char *symbol_of(tree decl);
bool has_attribute(tree decl, const char *name);
void add_attribute(tree decl, const char *name, tree value = NULL_TREE);
/* The function that @call is sure to reach, if its body is in this file. */
cgraph_node *known_callee(const cgraph_edge *call);
/* Adds whatever calls a function in @nodes, however indirectly, that @passes lets through. */
void add_callers(node_set *nodes, bool (*passes)(cgraph_node *callee));
bool has_loop(function *fn);

/* safety.cc: what cannot be versioned, and why. */

struct hazards {
	node_set loose_fp;
	node_set wide_vectors;
	node_set before_startup;
};

bool fp_is_loose();
void find_hazards(hazards *found);
/* These return a reason, with any remedy, or NULL. */
const char *why_not_hold(cgraph_node *node, hazards *found);
const char *why_not_copy(cgraph_node *node, hazards *found);
const char *why_not_version(cgraph_node *node, hazards *found);
void keep_wide_calls_in_place();

/* labels.cc: the addresses of labels. */

bool labels_escape(cgraph_node *node);
void copy_label_tables();

/* roots.cc: the functions to version. */

struct version {
	/* NULL for base. */
	const sbo_plan_version *wanted;
	unsigned int isa;
	cgraph_node *code;
};

/**
 * struct root - a function that gets a trampoline
 * @node: the function
 * @wanted: its entry in the plan, or settings.listed
 * @plan_index: its position in the plan, from 1, or 0
 * @note: why it or some version of it is left out, or NULL
 * @versions: base first
 * @nr_versions: 0 if it is left alone
 */
struct root {
	cgraph_node *node;
	const sbo_plan_function *wanted;
	unsigned int plan_index;
	const char *note;
	version versions[SBO_MAX_VERSIONS];
	unsigned int nr_versions;
};

void hold_listed_functions();
void find_roots(vec<root> *roots);
void explain(root *function, const char *what, const char *reason);

/* versions.cc: a root's versions, with their copies of its callees. */

void version_unit();

/* copy.cc: one copy of one function. */

/* With no @options, the copy has those of @from. */
cgraph_node *copy_function(cgraph_node *from, const char *symbol, const recipe *options,
			   vec<ipa_replace_map *, va_gc> *constants = NULL);
void give_options(tree decl, const recipe *options);
void forbid_inlining(tree decl);
void forget_purity(tree decl);

/* emit.cc: adding blocks and statements to cfun. */

void append(basic_block block, gimple *statement);
tree append_value(basic_block block, tree expression);
tree append_operation(basic_block block, tree_code code, tree left, tree right);
tree memory_at(tree type, tree address, size_t offset);
basic_block new_block();
/* Ends @block with a jump to @taken if the comparison holds; returns the block for when not. */
basic_block branch(basic_block block, tree_code code, tree left, tree right, basic_block taken,
		   int permille_taken);
/* The same for a block that has a successor already, and is to keep it for when not. */
void leave_if(basic_block block, tree_code code, tree left, tree right, basic_block taken,
	      profile_probability probability);
/* Computes any expression at the end of @block. */
tree value_in(basic_block block, tree expression);
/* Makes @result, in a loop's header, @first on entry and @next each time round. */
void add_phi(tree result, edge entry, tree first, edge again, tree next);
void link_blocks(basic_block from, basic_block to);
/* Calls @callee with cfun's own arguments, and returns what append_return() needs. */
tree append_forwarding_call(basic_block block, tree callee);
void append_return(basic_block block, tree result);
void update_memory_state();
void finish_function_edit();

/* runtime.cc: the symbols of libsbo, and data in named sections. */

tree thread_state();
tree enter_function();
tree leave_function();
tree runtime_function(const char *name, tree type);
tree section_variable(const char *section, tree type, tree initial, bool readonly);
/* Returns the offset of the text in @bytes. */
uint32_t append_string(vec<char> *bytes, const char *text);
void append_bytes(vec<char> *bytes, const void *data, size_t size);
void pad_bytes(vec<char> *bytes, size_t alignment);
tree section_bytes(const char *section, const vec<char> &bytes, bool readonly);

/* record.cc */

/* Returns the function's cell, or NULL_TREE if it has no versions. */
tree emit_record(const root *function);
unsigned int start_version(const root *function, unsigned int level);

/* trampoline.cc */

void make_trampoline(const root *function, tree cell);

/* work.cc */

void count_work();

/* sites.cc: where a function's profile counters are. */

/* The first site is the entry. Each of the others is a block, or else an edge. */
struct site {
	basic_block block;
	edge critical;
};

void list_sites(function *fn, vec<site> *sites);
uint32_t checksum_of(function *fn);

/* counters.cc: -fmultiver_train=count. */

void count_unit();

/* feedback.cc: versions that a profile guides. */

/* Returns NULL if the function did not run, or has changed since. */
const sbo_profile_function *find_profile(cgraph_node *node, const char *group, bool *stale);
uint64_t hottest_count(const sbo_profile_function *profile);
cgraph_node *copy_with_profile(cgraph_node *from, const char *symbol, const recipe *options,
			       const sbo_profile_function *profile, uint64_t hottest);
/* What stands for the hottest count in code that the plan's guide line covers. */
uint64_t hottest_for_guide();
void guide_in_place(cgraph_node *node, const recipe *options, const sbo_profile_function *profile);
/* A callback for PLUGIN_PASS_EXECUTION at link time. */
void keep_hot_threshold(void *, void *);

/* groundwork.cc: the plan's guide line. */

/* The functions to guide must be found before any has changed, and guided after all are copied. */
typedef auto_vec<std::pair<cgraph_node *, const sbo_profile_function *>> guided_list;

void find_guided(hazards *found, guided_list *guided);
void guide_functions(const guided_list &guided, const vec<root> &roots);
/* Returns NULL if @from is not guided. */
cgraph_node *copy_guided(const guided_list &guided, cgraph_node *from, const char *symbol);

/* specialize.cc */

/* The value of an integer parameter that cfun uses, or NULL_TREE. */
tree integer_argument(tree parameter);
void specialize(cgraph_node *node, const sbo_profile_function *profile);

/* rewrites.cc: the passes that a preset can add. */

void add_rewrites(const char *plugin);
bool wants_rewrite(function *fn, unsigned int rewrites);
/* Tells -fopt-info. */
void report_rewrite(gimple *statement, const char *what);

unsigned int select_values();
unsigned int version_disjoint_loops();
unsigned int unroll_for_packing();
unsigned int pack_blocks();
unsigned int scan_loops();
unsigned int slice_loops();
unsigned int narrow_sums();

/* guard.cc: loops that run only if conditions hold on entry. */

/* Calls @rewrite on each innermost loop that is hot, can be copied, and @suits. */
unsigned int guard_loops(bool (*suits)(class loop *), void (*rewrite)(class loop *));
/* Returns a copy of @loop that does not yet run, or NULL. */
class loop *make_fallback(class loop *loop);
void always_fall_back(class loop *fallback);
void fall_back_unless(class loop *loop, class loop *fallback, const vec<tree> &conditions);
/* Returns a bound that holds if what it adds to @conditions does, or NULL_TREE. */
tree bound_latch_runs(class loop *loop, vec<tree> *conditions);
/* Drops those that always hold. Fails if one never does, or cannot be tested. */
bool prune_conditions(vec<tree> *conditions);
/* What a PHI in a loop's header is in the next iteration. */
tree next_value(gphi *phi);

/* streams.cc: addresses. */

/* The memory that a load or store names. */
tree &place_of(gimple *access);
/* With no @loop, the address is that of one execution. */
bool locate_access(gimple *statement, tree place, class loop *loop, innermost_loop_behavior *found);
/* Whether two addresses are always a constant distance apart. */
bool move_together(const innermost_loop_behavior *a, const innermost_loop_behavior *b);

/* fusion.cc */

unsigned int split_fused_operations(function *fn);

#endif /* SBO_PLUGIN_H */
