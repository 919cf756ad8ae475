// SPDX-License-Identifier: GPL-3.0-or-later
/* How the search spends its time budget. */
#include "kselftest_harness.h"

#include "optimize/schedule.h"

#define NR_INPUTS 3

static unsigned int numbers[NR_INPUTS] = { 0, 1, 2 };
static double runs[NR_INPUTS] = { 0.1, 5, 1 };
static double unknown[NR_INPUTS];
static const struct costs costs = {
	.build = 10, .runs = runs, .sampled = unknown, .all_runs = 6.1
};
static const struct input_groups inputs = { { numbers, 3 },
					    { { numbers, 2 }, { numbers + 2, 1 } },
					    2 };

TEST(a_spent_budget_allows_the_first_round_alone)
{
	EXPECT_GT(schedule_round(&costs, &inputs, 0, -5).width, 0);
	EXPECT_EQ(schedule_round(&costs, &inputs, 1, -5).width, 0);
}

TEST(rounds_leave_time_for_the_final_build)
{
	for (int budget = 200; budget < 5000; budget *= 2) {
		double left = budget, seconds;
		unsigned int round = 0;

		while ((seconds = schedule_round(&costs, &inputs, round, left).seconds)) {
			left -= seconds;
			round++;
		}
		EXPECT_TRUE(left >= schedule_finish(&costs, NR_INPUTS) - 1e-6);
		EXPECT_GE(round, budget > 400 ? 3 : 1);
	}
}

TEST(every_kind_of_input_is_run_and_the_rest_must_fit)
{
	const struct function root = { .symbol = "f" };
	g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(unit_free);
	struct unit *unit = unit_new(&root);
	unsigned int repeats[NR_INPUTS];

	unit->share = 0.5;
	unit_line_up(unit, unit_candidate(unit, &(struct recipe){ .tweaks = 1 }));
	unit_line_up(unit, unit_candidate(unit, &(struct recipe){ .tweaks = 2 }));
	g_ptr_array_add(units, unit);

	schedule_runs(&costs, &inputs, units, 4, 0, repeats);
	EXPECT_TRUE(repeats[0] == 1 && repeats[1] == 0 && repeats[2] == 1);
	EXPECT_TRUE(schedule_runs(&costs, &inputs, units, 4, 20, repeats) <= 20);
	EXPECT_EQ(repeats[1], 0);
	/* Sampling stops once it is precise enough, however much time there is. */
	EXPECT_TRUE(schedule_runs(&costs, &inputs, units, 4, 1e4, repeats) < 100);
	EXPECT_EQ(repeats[1], 1);
}

TEST(the_last_round_is_timed_for_as_long_as_the_budget_allows)
{
	struct allowance spent = { .seconds = 1, .width = 3 };
	double finish = schedule_finish(&costs, NR_INPUTS);

	EXPECT_TRUE(schedule_timing(&costs, &inputs, 0, spent, finish + 15) > 14);
	EXPECT_TRUE(schedule_timing(&costs, &inputs, 0, spent, finish + 500) < 2);
}

TEST_HARNESS_MAIN
