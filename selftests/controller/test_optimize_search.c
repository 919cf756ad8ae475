// SPDX-License-Identifier: GPL-3.0-or-later
/* The search and the selection, on made-up functions whose true speeds are known. */
#include <math.h>

#include "kselftest_harness.h"

#include "optimize/selection.h"
#include "optimize/tournament.h"

#define NR_INPUTS 2
#define NR_TWEAKS 12
#define NR_ROUNDS 5
#define MAX_FUNCTIONS 100
#define SEED 1
#define VERSION_BYTES 2000

/* A recipe's true time on an input, where base takes 1. */
typedef double truth(const struct recipe *recipe, unsigned int input);

FIXTURE(world)
{
	struct named_preset presets[3 + NR_TWEAKS];
	struct function functions[MAX_FUNCTIONS];
	struct cookbook book;
	struct input_groups inputs;
	struct selection terms;
	GPtrArray *units;
	GRand *random;
	double noise;
};

static unsigned int input_numbers[NR_INPUTS] = { 0, 1 };
static double equal_shares[NR_INPUTS] = { 1, 1 };

FIXTURE_SETUP(world)
{
	static char *const starts[] = { "v4", "v3", "o3" };
	static const unsigned int levels[] = { 3, 2, 0 };

	*self = (FIXTURE_DATA(world)){
		.book = { g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(), 3 },
		.inputs = { { input_numbers, 2 },
			    { { input_numbers, 1 }, { input_numbers + 1, 1 } },
			    2 },
		.terms = { &self->book, &self->inputs, 1 << 20, false },
		.units = g_ptr_array_new_with_free_func(unit_free),
		.random = g_rand_new_with_seed(SEED),
		.noise = 0.005,
	};
	for (unsigned int i = 0; i < G_N_ELEMENTS(self->presets); i++) {
		bool is_start = i < G_N_ELEMENTS(starts);

		self->presets[i].name = is_start ? starts[i] : "tweak";
		self->presets[i].preset.isa = is_start ? levels[i] : 0;
		g_ptr_array_add(is_start ? self->book.starts : self->book.tweaks,
				&self->presets[i]);
	}
}

FIXTURE_TEARDOWN(world)
{
	g_ptr_array_unref(self->units);
	g_ptr_array_unref(self->book.starts);
	g_ptr_array_unref(self->book.tweaks);
	g_ptr_array_unref(self->book.unrunnable);
	g_rand_free(self->random);
}

static struct unit *add_unit(FIXTURE_DATA(world) * world, double share, bool adapts)
{
	struct function *root = &world->functions[world->units->len];
	struct unit *unit;

	*root = (struct function){ .symbol = "f", .size = 500, .shares = equal_shares };
	unit = unit_new(root);
	unit->share = share;
	unit->adapts = adapts;
	g_ptr_array_add(world->units, unit);
	return unit;
}

static void measure(FIXTURE_DATA(world) * world, struct candidate *candidate, unsigned int round,
		    double share, truth *time)
{
	candidate->bytes = VERSION_BYTES + __builtin_popcountll(candidate->recipe.tweaks);
	for (unsigned int input = 0; input < NR_INPUTS; input++) {
		double real =
			share * (candidate->recipe.start ? time(&candidate->recipe, input) : 1);
		double normal = sqrt(-2 * log(1 - g_rand_double(world->random))) *
				cos(2 * G_PI * g_rand_double(world->random));
		struct observation seen = { real * (1 + world->noise * normal),
					    pow(real * world->noise, 2), 1 };

		candidate_observe(candidate, round, input, NR_INPUTS, seen);
	}
}

/* Returns the bytes that the kept versions add. */
static size_t play(FIXTURE_DATA(world) * world, truth *time)
{
	const struct entry *entry;
	struct unit *unit;

	for_each_item(unit, world->units) {
		double share = unit->share;

		for (unsigned int round = 0; round < NR_ROUNDS; round++) {
			propose(unit, &world->book, &world->inputs);
			g_ptr_array_set_size(unit->lineup, MIN(unit->lineup->len, MAX_LINEUP));
			measure(world, unit_base(unit), round, share, time);
			for_each_item(entry, unit->lineup)
				measure(world, entry->candidate, round, share, time);
			judge(unit, &world->inputs, round);
		}
	}
	return select_versions(world->units, &world->terms);
}

static bool keeps_profile(const struct unit *unit, unsigned int profile)
{
	const struct entry *entry;

	for_each_item(entry, unit->lineup)
		if (entry->candidate->recipe.profile == profile)
			return true;
	return false;
}

static double two_tweaks_help(const struct recipe *recipe, unsigned int input G_GNUC_UNUSED)
{
	static const double by_level[] = { 0.9, 0.9, 0.6, 0.5 };
	const uint64_t helpful = 1 << 2 | 1 << 11;

	return by_level[recipe->start->preset.isa] *
	       pow(0.9, __builtin_popcountll(recipe->tweaks & helpful)) *
	       pow(1.03, __builtin_popcountll(recipe->tweaks & ~helpful));
}

TEST_F(world, helpful_tweaks_are_found_and_combined)
{
	struct unit *unit = add_unit(self, 0.5, true);

	play(self, two_tweaks_help);
	ASSERT_TRUE(unit->start[3]);
	EXPECT_STREQ(unit->start[3]->recipe.start->name, "v4");
	EXPECT_EQ(unit->start[3]->recipe.tweaks, 1 << 2 | 1 << 11);
	EXPECT_TRUE(fabs(unit_entry(unit, unit->start[3])->gain * 0.5 * 0.81 - 1) < 0.03);
}

TEST_F(world, each_level_starts_with_a_version_that_it_can_run)
{
	struct unit *unit = add_unit(self, 0.5, false);

	play(self, two_tweaks_help);
	for (unsigned int level = 0; level < SBO_NR_ISA_LEVELS; level++) {
		ASSERT_TRUE(unit->start[level]);
		EXPECT_LE(recipe_isa(&self->book, &unit->start[level]->recipe), level);
	}
	EXPECT_STREQ(unit->start[2]->recipe.start->name, "v3");
}

TEST_F(world, a_rejected_version_is_replaced)
{
	struct unit *unit = add_unit(self, 0.5, true);
	struct candidate *winner;

	play(self, two_tweaks_help);
	winner = unit->best;
	unit_reject(unit, winner);
	select_versions(self->units, &self->terms);
	EXPECT_FALSE(unit_entry(unit, winner));
	EXPECT_TRUE(unit->start[3]);
}

TEST_F(world, growth_is_bounded_and_goes_to_the_largest_gains)
{
	struct unit *large = add_unit(self, 0.4, true);
	size_t bytes;

	while (self->units->len < MAX_FUNCTIONS)
		add_unit(self, 0.1 / (self->units->len + 1), true);
	self->terms.text_bytes = 100000;
	bytes = play(self, two_tweaks_help);
	EXPECT_LT(bytes, 60000);
	EXPECT_GT(bytes, 20000);
	EXPECT_TRUE(large->start[3]);
}

static double nothing_helps(const struct recipe *recipe G_GNUC_UNUSED,
			    unsigned int input G_GNUC_UNUSED)
{
	return 1;
}

/* Each function has some fifty candidates, of which the luckiest always looks faster. */
TEST_F(world, noise_is_seldom_taken_for_gain)
{
	unsigned int fooled = 0;
	const struct unit *unit;

	while (self->units->len < MAX_FUNCTIONS)
		add_unit(self, 0.01, true);
	self->noise = 0.03;
	play(self, nothing_helps);
	for_each_item(unit, self->units)
		fooled += unit->lineup->len > 0;
	EXPECT_LE(fooled, MAX_FUNCTIONS / 5);
}

static double profiles_disagree(const struct recipe *recipe, unsigned int input)
{
	if (recipe->profile < PROFILE_FIRST_GROUP)
		return recipe->profile == PROFILE_ALL ? 0.8 : 0.85;
	return recipe->profile - PROFILE_FIRST_GROUP == input ? 0.45 : 1.1;
}

TEST_F(world, each_group_keeps_its_version_beside_a_safety_net)
{
	struct unit *unit = add_unit(self, 0.5, true);

	play(self, profiles_disagree);
	EXPECT_TRUE(keeps_profile(unit, PROFILE_FIRST_GROUP));
	EXPECT_TRUE(keeps_profile(unit, PROFILE_FIRST_GROUP + 1));
	EXPECT_TRUE(keeps_profile(unit, PROFILE_NONE));
}

TEST_F(world, a_start_that_cannot_be_mended_harms_no_input)
{
	struct unit *unit = add_unit(self, 0.5, false);

	play(self, profiles_disagree);
	ASSERT_TRUE(unit->start[3]);
	EXPECT_EQ(unit->start[3]->recipe.profile, PROFILE_ALL);
}

TEST_F(world, a_gain_smaller_than_the_trampoline_is_not_kept)
{
	struct unit *unit = add_unit(self, 0.1, false);

	unit->fixed = true;
	unit->rate = 0.3;
	play(self, profiles_disagree);
	EXPECT_EQ(unit->lineup->len, 0);
}

TEST_F(world, a_version_that_this_cpu_cannot_run_is_kept_on_request)
{
	struct unit *unit = add_unit(self, 0.5, true);

	self->book.isa = 2;
	g_ptr_array_add(self->book.unrunnable, g_ptr_array_steal_index(self->book.starts, 0));
	play(self, two_tweaks_help);
	EXPECT_STREQ(unit->start[3]->recipe.start->name, "v4");
	EXPECT_STREQ(unit->start[2]->recipe.start->name, "v3");
}

TEST_F(world, a_tight_build_gives_its_versions_to_the_hottest)
{
	struct unit *hot = add_unit(self, 0.9, true), *warm = add_unit(self, 0.01, true);

	propose(hot, &self->book, &self->inputs);
	propose(warm, &self->book, &self->inputs);
	EXPECT_TRUE(trim_lineups(self->units, MAX_LINEUP, 5000) <= 5000);
	EXPECT_GT(hot->lineup->len, warm->lineup->len);
}

static double by_level(const struct recipe *recipe, unsigned int input G_GNUC_UNUSED)
{
	return (recipe->start->preset.isa == 3 ? 0.2 : 0.5) * (recipe->tweaks ? 0.9 : 1);
}

TEST_F(world, a_base_whose_speed_changes_between_builds_does_not_pick_the_start)
{
	struct unit *unit = add_unit(self, 0.3, true);
	struct candidate *fast =
		unit_candidate(unit, &(struct recipe){ .start = &self->presets[0] });
	struct candidate *slow =
		unit_candidate(unit, &(struct recipe){ .start = &self->presets[1] });
	struct candidate *fastest =
		unit_candidate(unit, &(struct recipe){ &self->presets[0], 2, PROFILE_NONE });

	measure(self, unit_base(unit), 0, 0.3, by_level);
	measure(self, fast, 0, 0.3, by_level);
	measure(self, slow, 0, 0.3, by_level);
	judge(unit, &self->inputs, 0);
	measure(self, unit_base(unit), 1, 0.15, by_level);
	measure(self, fast, 1, 0.3, by_level);
	measure(self, fastest, 1, 0.3, by_level);
	judge(unit, &self->inputs, 1);
	slow->bytes /= 2;
	select_versions(self->units, &self->terms);
	EXPECT_TRUE(unit->start[3] == fastest);
}

TEST_F(world, the_first_few_versions_differ_in_start_profile_and_tweak)
{
	struct unit *unit = add_unit(self, 0.5, true);
	unsigned int profiled = 0, tweaked = 0, levels = 0;

	propose(unit, &self->book, &self->inputs);
	for (unsigned int i = 0; i < 3; i++) {
		const struct entry *entry = unit->lineup->pdata[i];

		profiled += entry->candidate->recipe.profile != PROFILE_NONE;
		tweaked += !!entry->candidate->recipe.tweaks;
		levels |= 1 << entry->candidate->recipe.start->preset.isa;
	}
	EXPECT_EQ(profiled, 2);
	EXPECT_EQ(tweaked, 2);
	EXPECT_EQ(__builtin_popcount(levels), 3);
}

TEST_F(world, a_function_that_is_left_alone_gets_no_place_in_a_build)
{
	struct unit *unit = add_unit(self, 0.5, true);

	play(self, two_tweaks_help);
	unit->in_doubt = true;
	unit_leave_alone(unit, "the compiler would not version it");
	propose(unit, &self->book, &self->inputs);
	trim_lineups(self->units, MAX_LINEUP, 5000);
	EXPECT_EQ(unit->lineup->len, 0);
}

TEST_HARNESS_MAIN
