// SPDX-License-Identifier: GPL-3.0-or-later
/* Gives one copy of a function the counts of one group of inputs. */

#include "plugin.h"

/* Counts are scaled so that each version's hottest block has this, whatever its input's size. */
#define HOTTEST_COUNT ((gcov_type)1 << 32)
/*
 * Mixes in this much of GCC's static guess. Code that training missed then keeps
 * sensible branch weights, and is not taken for unreachable.
 */
#define GUESS_WEIGHT (1.0 / 256)
/*
 * Code that is guided in place has no other version to fall back on. Its counts are raised this
 * much, so that little of it seems cold enough to be optimised for size.
 */
#define GUIDE_BOOST 16

static const sbo_profile *find_group(const char *group)
{
	static sbo_profile_file file;
	static sbo_words missing;
	static bool was_read;

	if (!was_read && settings.plan.profiles) {
		char *path = path_beside_plan(settings.plan.profiles);

		if (const char *problem = sbo_profile_file_read(&file, path))
			error("%s", problem);
		free(path);
	}
	was_read = true;
	sbo_for_each(profile, &file.groups)
		if (!strcmp(profile->group, group))
			return profile;
	if (!seen_error() && !sbo_words_contain(&missing, group)) {
		sbo_words_add(&missing, group);
		inform(UNKNOWN_LOCATION, "%s has no profile %qs, so that is dropped; %s",
		       settings.plan_path, group, "correct the name, or run sboctl optimize again");
	}
	return NULL;
}

static bool fits(const sbo_profile_function *profile, function *fn)
{
	auto_vec<site> sites;

	list_sites(fn, &sites);
	return profile->checksum == checksum_of(fn) && profile->counts.len == sites.length();
}

const sbo_profile_function *find_profile(cgraph_node *node, const char *group, bool *stale)
{
	const sbo_profile *profiles = find_group(group);
	const char *symbol = symbol_of(node->decl);
	const sbo_profile_function *profile = profiles ? sbo_profile_find(profiles, symbol) : NULL;
	static node_set noted;

	*stale = false;
	/* The user's own -fprofile-use has filled in the counts already. */
	if (!profile || profile_status_for_fn(DECL_STRUCT_FUNCTION(node->decl)) != PROFILE_GUESSED)
		return NULL;
	for (; profile < profiles->functions.items + profiles->functions.len &&
	       !strcmp(profile->symbol, symbol);
	     profile++) {
		if (!is_this_unit(profile->file))
			continue;
		*stale = !fits(profile, DECL_STRUCT_FUNCTION(node->decl));
		if (!*stale)
			return profile->counts.items[0] ? profile : NULL;
	}
	if (*stale && !noted.add(node))
		inform(DECL_SOURCE_LOCATION(node->decl),
		       "%qD has changed since training, so its profile is dropped; %s", node->decl,
		       "run sboctl optimize again");
	return NULL;
}

uint64_t hottest_count(const sbo_profile_function *profile)
{
	uint64_t hottest = 0;

	sbo_for_each(count, &profile->counts)
		hottest = MAX(hottest, *count);
	return hottest;
}

/* How often each block and edge ran. Edges are in the order that the blocks list them. */
struct flow {
	auto_vec<double> blocks;
	hash_map<edge, double> edges;
};

static bool counted(flow *measured, edge link, double *count)
{
	if (const double *own = measured->edges.get(link))
		*count = *own;
	else if (single_succ_p(link->src))
		*count = measured->blocks[link->src->index];
	else if (single_pred_p(link->dest))
		*count = measured->blocks[link->dest->index];
	else
		return false;
	return true;
}

/* A computed jump has no place for a counter, and gets what its target's other edges leave. */
static double edge_count(flow *measured, edge link)
{
	double count, rest = measured->blocks[link->dest->index];
	unsigned int uncounted = 0;
	edge_iterator at;
	edge in;

	if (counted(measured, link, &count))
		return count;
	FOR_EACH_EDGE(in, at, link->dest->preds) {
		if (counted(measured, in, &count))
			rest -= count;
		else
			uncounted++;
	}
	return MAX(rest, 0) / MAX(uncounted, 1);
}

static void read_flow(function *fn, const sbo_profile_function *profile, flow *measured)
{
	auto_vec<site> sites;

	list_sites(fn, &sites);
	measured->blocks.safe_grow_cleared(last_basic_block_for_fn(fn));
	for (unsigned int i = 0; i < sites.length(); i++) {
		if (sites[i].block)
			measured->blocks[sites[i].block->index] = (double)profile->counts.items[i];
		else
			measured->edges.put(sites[i].critical, (double)profile->counts.items[i]);
	}
	measured->blocks[EXIT_BLOCK] = measured->blocks[ENTRY_BLOCK];
}

/* What GCC had guessed, to be put back once the copy is made. */
struct guesses {
	auto_vec<profile_count> counts;
	auto_vec<profile_probability> probabilities;
};

static void set_probabilities(basic_block block, flow *measured, double guessed)
{
	auto_vec<double> counts;
	double total = 0;
	edge_iterator at;
	edge out;

	FOR_EACH_EDGE(out, at, block->succs) {
		double guess = out->probability.initialized_p() ?
				       out->probability.to_sreal().to_double() :
				       0;

		counts.safe_push(edge_count(measured, out) + guessed * guess);
		total += counts.last();
	}
	if (total > 0)
		FOR_EACH_EDGE(out, at, block->succs)
			out->probability = profile_probability::probability_in_gcov_type(
				(gcov_type)ceil(counts[at.index] / total * (1 << 24)), 1 << 24);
}

static void set_counts(function *fn, const sbo_profile_function *profile, double scale,
		       guesses *saved)
{
	profile_count entry = ENTRY_BLOCK_PTR_FOR_FN(fn)->count;
	double calls = (double)profile->counts.items[0];
	basic_block block;
	edge_iterator at;
	flow measured;
	edge out;

	read_flow(fn, profile, &measured);
	FOR_ALL_BB_FN(block, fn)
	{
		double guessed = entry.nonzero_p() && block->count.nonzero_p() ?
					 block->count.to_sreal_scale(entry).to_double() * calls *
						 GUESS_WEIGHT :
					 0;

		saved->counts.safe_push(block->count);
		FOR_EACH_EDGE(out, at, block->succs)
			saved->probabilities.safe_push(out->probability);
		set_probabilities(block, &measured, guessed);
		block->count = profile_count::from_gcov_type(
			(gcov_type)ceil((measured.blocks[block->index] + guessed) * scale));
	}
	profile_status_for_fn(fn) = PROFILE_READ;
}

static void restore_guesses(function *fn, const guesses *saved)
{
	unsigned int blocks = 0, edges = 0;
	basic_block block;
	edge_iterator at;
	edge out;

	FOR_ALL_BB_FN(block, fn)
	{
		block->count = saved->counts[blocks++];
		FOR_EACH_EDGE(out, at, block->succs)
			out->probability = saved->probabilities[edges++];
	}
	profile_status_for_fn(fn) = PROFILE_GUESSED;
}

/* Later passes reshape the loops, after which the counts would give other trip counts. */
static void record_trip_counts()
{
	for (class loop *loop : loops_list(cfun, 0)) {
		profile_count entered = profile_count::zero();
		edge_iterator at;
		edge in;

		FOR_EACH_EDGE(in, at, loop->header->preds)
			if (!flow_bb_inside_loop_p(loop, in->src))
				entered += in->count();
		if (!entered.nonzero_p() || !(loop->header->count >= entered))
			continue;

		double trips = loop->header->count.to_sreal_scale(entered).to_double();

		loop->any_estimate = false;
		/* GCC counts runs of the latch, which is one less, to the nearest. */
		record_niter_bound(loop, (int64_t)(trips - 0.5), true, false);
	}
}

/* GCC reads real counts only when it believes that it has loaded a profile. */
static void announce_profile()
{
	if (profile_info)
		return;
	profile_info = XCNEW(gcov_summary);
	profile_info->runs = 1;
	profile_info->sum_max = HOTTEST_COUNT;
	TREE_OPTIMIZATION(optimization_default_node)->x_flag_branch_probabilities = 1;
	flag_branch_probabilities = 1;
}

/* The link may not have been given the plan, and the profile may be the user's own. */
static bool any_function_is_profiled()
{
	cgraph_node *node;

	FOR_EACH_DEFINED_FUNCTION(node)
		if (has_attribute(node->decl, ATTRIBUTE_PROFILED))
			return true;
	return false;
}

/* The linker's own threshold would make all but the hottest version cold. */
void keep_hot_threshold(void *, void *)
{
	if (!profile_info)
		return;

	static const bool is_ours = any_function_is_profiled();

	if (is_ours)
		set_hot_bb_threshold(HOTTEST_COUNT / MAX(param_hot_bb_count_fraction, 1));
}

static void adopt_counts(cgraph_node *node)
{
	add_attribute(node->decl, ATTRIBUTE_PROFILED);
	push_cfun(DECL_STRUCT_FUNCTION(node->decl));
	record_trip_counts();
	finish_function_edit();
	compute_function_frequency();
	pop_cfun();
}

cgraph_node *copy_with_profile(cgraph_node *from, const char *symbol, const recipe *options,
			       const sbo_profile_function *profile, uint64_t hottest)
{
	function *fn = DECL_STRUCT_FUNCTION(from->decl);
	guesses saved;

	announce_profile();
	set_counts(fn, profile, (double)HOTTEST_COUNT / (double)hottest, &saved);

	cgraph_node *copy = copy_function(from, symbol, options);

	restore_guesses(fn, &saved);
	adopt_counts(copy);
	return copy;
}

uint64_t hottest_for_guide()
{
	static uint64_t hottest;

	if (!hottest)
		sbo_for_each(function, &find_group(settings.plan.guide)->functions)
			hottest = MAX(hottest, hottest_count(function));
	return MAX(hottest / GUIDE_BOOST, 1);
}

void guide_in_place(cgraph_node *node, const recipe *options, const sbo_profile_function *profile)
{
	guesses discarded;

	announce_profile();
	set_counts(DECL_STRUCT_FUNCTION(node->decl), profile,
		   (double)HOTTEST_COUNT / (double)hottest_for_guide(), &discarded);
	give_options(node->decl, options);
	adopt_counts(node);
}
