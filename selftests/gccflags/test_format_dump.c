// SPDX-License-Identifier: GPL-3.0-or-later
/* The reader of a training run's counters, which the program under training can scribble on. */
#include "kselftest_harness.h"

#include "format/dump.h"
#include "format/profile.h"
#include "formats/fuzz.h"

#define ROUNDS 10000

struct entry {
	struct sbo_dump_entry header;
	uint64_t counts[2];
	struct sbo_dump_argument argument;
	uint32_t costs[2];
	struct sbo_dump_call call;
	char symbol[4];
	char callee[8];
};

static const struct entry sample = {
	.header = { .magic = SBO_DUMP_MAGIC,
		    .entry_size = sizeof(sample),
		    .symbol = offsetof(struct entry, symbol),
		    .nr_counts = 2,
		    .nr_arguments = 1,
		    .nr_calls = 1 },
	.counts = { 10, 300 },
	.argument = { .position = 2, .values = { 16 }, .counts = { 9 } },
	.costs = { 1, 5 },
	.call = { .counter = 1, .symbol = offsetof(struct entry, callee) },
	.symbol = "f",
	.callee = "g",
};

TEST(copies_of_a_function_add_up)
{
	const struct entry dump[] = { sample, {}, sample };
	const struct sbo_profile_function *function;
	struct sbo_profile profile = {};

	ASSERT_STREQ("", sbo_profile_add_dump(&profile, file_with(dump, sizeof(dump))) ?: "");
	ASSERT_EQ(1, profile.functions.len);
	function = sbo_profile_find(&profile, "f");
	ASSERT_NE(NULL, function);
	EXPECT_EQ(600, function->counts.items[1]);
	EXPECT_EQ(2 * (10 * 1 + 300 * 5), (int)function->cost);
	EXPECT_EQ(18, function->values.items[0].count);
	EXPECT_STREQ("g", function->calls.items[0].symbol);
	EXPECT_EQ(600, function->calls.items[0].count);
	sbo_profile_free(&profile);
}

TEST(a_dump_that_is_cut_short_is_refused)
{
	for (size_t size = SBO_DUMP_ALIGN; size < sizeof(sample); size++) {
		struct sbo_profile profile = {};
		char *error = sbo_profile_add_dump(&profile, file_with(&sample, size));

		ASSERT_NE(NULL, strstr(error ?: "", "damaged"));
		free(error);
	}
}

TEST(damage_neither_crashes_nor_leaks)
{
	static const uint32_t awkward[] = {
		0, 1, 8, sizeof(sample) - 1, sizeof(sample), 1 << 16, 1U << 31, UINT32_MAX,
	};
	size_t heap = heap_in_use();
	int refused = 0;

	for (int round = 0; round < ROUNDS; round++) {
		union {
			struct entry entries[2];
			uint32_t words[2 * sizeof(sample) / sizeof(uint32_t)];
		} dump = { { sample, sample } };
		struct sbo_profile profile = {};
		char *error;

		for (size_t n = 1 + below(8); n--;)
			ANY_OF(dump.words) = ANY_OF(awkward);
		error = sbo_profile_add_dump(&profile, file_with(&dump, sizeof(dump)));
		refused += !!error;
		sbo_for_each(function, &profile.functions)
			ASSERT_TRUE(function->symbol && function->counts.len);
		free(error);
		sbo_profile_free(&profile);
	}
	EXPECT_EQ(heap, heap_in_use());
	EXPECT_GT(refused, ROUNDS / 20);
}

TEST_HARNESS_MAIN
