// SPDX-License-Identifier: GPL-3.0-or-later
/* From counts to groups of inputs, and to the functions that get a trampoline. */
#include "kselftest_harness.h"

#include "optimize/training.h"

#define NR_INPUTS 3
#define SIZE 50
/* Each run executes about this many instructions, four in a nanosecond. */
#define RUN 4e9

FIXTURE(counts)
{
	struct training training;
	struct sbo_profile *profile;
	GPtrArray *units;
};

FIXTURE_SETUP(counts)
{
	training_init(&self->training, NR_INPUTS);
	self->profile = &self->training.counted[0];
	self->units = NULL;
}

FIXTURE_TEARDOWN(counts)
{
	g_clear_pointer(&self->units, g_ptr_array_unref);
	training_clear(&self->training);
}

/* The result lasts until the next call. */
static struct sbo_profile_function *ran(struct sbo_profile *profile, const char *symbol,
					const char *file, uint64_t calls, double share)
{
	struct sbo_profile_function *function = sbo_push(&profile->functions);

	function->symbol = sbo_strdup(symbol);
	function->file = sbo_strdup(file);
	function->flags = SBO_PROFILE_PUBLIC;
	function->size = SIZE;
	function->cost = share * RUN;
	*sbo_push(&function->counts) = calls;
	*sbo_push(&function->counts) = share * RUN / SIZE;
	return function;
}

/* An input with no counts of its own gets those of the first. */
static GPtrArray *digest(struct training *training)
{
	double cpu_ns[NR_INPUTS];

	for (unsigned int i = 0; i < NR_INPUTS; i++) {
		sbo_profile_sort(&training->counted[i]);
		if (!training->counted[i].functions.len)
			sbo_profile_merge(&training->counted[i], &training->counted[0], 1);
		cpu_ns[i] = profile_cost(&training->counted[i]) / 4;
	}
	training_digest(training, cpu_ns);
	return choose_units(training->graph);
}

static const struct unit *find(GPtrArray *units, const char *symbol)
{
	const struct unit *unit;

	for_each_item(unit, units)
		if (g_str_equal(unit->root->symbol, symbol))
			return unit;
	return NULL;
}

TEST_F(counts, a_tiny_callee_is_copied_into_its_caller)
{
	sbo_profile_add_call(ran(self->profile, "main", "a.c", 1, 1e-6), "row", 1000, true);
	sbo_profile_add_call(ran(self->profile, "row", "a.c", 1000, 0.2), "pixel", 5e7, true);
	ran(self->profile, "pixel", "a.c", 5e7, 0.8);
	self->units = digest(&self->training);

	ASSERT_EQ(self->units->len, 1);
	ASSERT_TRUE(find(self->units, "row"));
	EXPECT_TRUE(find(self->units, "row")->adapts);
	EXPECT_FALSE(find(self->units, "row")->fixed);
	EXPECT_EQ(find(self->units, "row")->callees->len, 1);
	EXPECT_TRUE(find(self->units, "row")->share > 0.99);
}

TEST_F(counts, a_tiny_function_in_another_file_is_fixed)
{
	sbo_profile_add_call(ran(self->profile, "row", "a.c", 1000, 0.2), "pixel", 5e7, false);
	ran(self->profile, "pixel", "b.c", 5e7, 0.8);
	self->units = digest(&self->training);

	ASSERT_EQ(self->units->len, 2);
	EXPECT_TRUE(find(self->units, "pixel")->fixed);
	EXPECT_FALSE(find(self->units, "pixel")->alone);
	EXPECT_EQ(find(self->units, "row")->callees->len, 0);
}

TEST_F(counts, a_function_shorter_than_a_trampoline_is_left_alone)
{
	ran(self->profile, "sort", "a.c", 1000, 0.5);
	ran(self->profile, "compare", "a.c", 5e8, 0.5);
	self->units = digest(&self->training);

	EXPECT_TRUE(find(self->units, "compare")->alone);
	EXPECT_FALSE(find(self->units, "sort")->alone);
}

TEST_F(counts, the_callee_of_a_refused_function_gets_its_own_trampoline)
{
	struct sbo_profile_function *caller = ran(self->profile, "run", "a.c", 1, 0.3);

	caller->refusal = sbo_strdup("it saves a label");
	sbo_profile_add_call(caller, "step", 1e7, true);
	ran(self->profile, "step", "a.c", 1e7, 0.7);
	self->units = digest(&self->training);

	EXPECT_STREQ(find(self->units, "run")->alone, "it saves a label");
	EXPECT_TRUE(find(self->units, "step")->fixed);
}

TEST_F(counts, mutual_recursion_has_one_trampoline_at_its_entry)
{
	sbo_profile_add_call(ran(self->profile, "main", "a.c", 1, 1e-6), "search", 10, true);
	sbo_profile_add_call(ran(self->profile, "search", "a.c", 1e7 + 10, 0.5), "try", 1e7, true);
	sbo_profile_add_call(ran(self->profile, "try", "a.c", 1e7, 0.5), "search", 1e7, true);
	self->units = digest(&self->training);

	ASSERT_EQ(self->units->len, 1);
	EXPECT_FALSE(find(self->units, "search")->fixed);
	EXPECT_FALSE(find(self->units, "search")->adapts);
	EXPECT_EQ(find(self->units, "search")->callees->len, 1);
}

TEST_F(counts, coverage_decides_how_many_are_hot)
{
	for (unsigned int i = 0; i < 10000; i++) {
		g_autofree char *symbol = g_strdup_printf("f%u", i);

		ran(self->profile, symbol, "a.c", 100, i < 40 ? 0.0249 : 4e-7);
	}
	self->units = digest(&self->training);

	EXPECT_EQ(self->units->len, 40);
	EXPECT_TRUE(find(self->units, "f39"));
}

TEST_F(counts, inputs_that_run_alike_form_no_groups)
{
	ran(&self->training.counted[0], "encode", "a.c", 100, 1);
	ran(&self->training.counted[1], "encode", "a.c", 300, 3);
	self->units = digest(&self->training);

	EXPECT_EQ(self->training.inputs.nr_groups, 0);
}

TEST_F(counts, a_short_input_of_another_kind_has_a_group_and_equal_weight)
{
	ran(&self->training.counted[0], "encode", "a.c", 100, 1);
	ran(&self->training.counted[1], "decode", "a.c", 100, 0.001);
	self->units = digest(&self->training);

	ASSERT_EQ(self->training.inputs.nr_groups, 2);
	EXPECT_EQ(self->training.inputs.groups[0].len, 2);
	EXPECT_EQ(self->training.inputs.groups[1].inputs[0], 1);
	EXPECT_FALSE(sbo_profile_find(&self->training.merged[PROFILE_FIRST_GROUP], "decode"));
	EXPECT_TRUE(find(self->units, "decode")->share > 0.33);
}

TEST_HARNESS_MAIN
