// SPDX-License-Identifier: GPL-3.0-or-later
/* The adaptive policy, on simulated time. Each case holds for every one of many seeds. */
#include "simulation.h"

#include <kselftest_harness.h>

#define SECOND 1e9
#define for_each_seed(seed) for (uint64_t seed = 1; (seed) <= 20; (seed)++)

static void swap_speeds(struct simulation *sim)
{
	double first = sim->call_ns[0];

	sim->call_ns[0] = sim->call_ns[1];
	sim->call_ns[1] = first;
}

TEST(finds_the_fastest_without_training)
{
	for_each_seed(seed) {
		struct simulation sim;

		simulation_init(&sim, seed, 5, (double[]){ 9000, 8000, 6000, 3000, 4500 });
		simulation_run(&sim, SECOND);
		EXPECT_EQ(3, sim.order.choice);
		EXPECT_GT(0.03, simulation_loss(&sim));
	}
}

/* Each of a hundred functions gets a hundredth of a second's run. */
TEST(searches_cheaply_among_many_tiny_functions)
{
	for_each_seed(seed) {
		struct simulation sim;

		simulation_init(&sim, seed, 4, (double[]){ 50, 50, 50, 50 });
		sim.view.nr_functions = 100;
		simulation_run(&sim, SECOND / 100);
		EXPECT_GT(0.02, simulation_loss(&sim));
	}
}

TEST(loses_little_to_trials_on_a_steady_input)
{
	for_each_seed(seed) {
		for (int call_ns = 200; call_ns < 3000000; call_ns *= 10) {
			struct simulation sim;

			simulation_init(&sim, seed, 3,
					(double[]){ 2 * call_ns, call_ns, 1.2 * call_ns });
			simulation_train(&sim);
			simulation_run(&sim, 5 * SECOND);
			EXPECT_GT(0.005, simulation_loss(&sim))
			TH_LOG("seed %lu, calls of %d ns", seed, call_ns);
		}
	}
}

TEST(corrects_wrong_training)
{
	for_each_seed(seed) {
		struct simulation sim;

		simulation_init(&sim, seed, 2, (double[]){ 5000, 4000 });
		simulation_train(&sim);
		swap_speeds(&sim);
		simulation_run(&sim, SECOND);
		EXPECT_EQ(0, sim.order.choice);
		EXPECT_EQ(SBO_REASON_FASTER, sim.order.reason);
	}
}

TEST(follows_a_winner_that_keeps_changing)
{
	for_each_seed(seed) {
		struct simulation sim;

		simulation_init(&sim, seed, 2, (double[]){ 4000, 10000 });
		for (int phase = 0; phase < 20; phase++) {
			simulation_run(&sim, SECOND / 5);
			swap_speeds(&sim);
		}
		EXPECT_GT(0.05, simulation_loss(&sim));
	}
}

TEST(a_scenario_that_returns_needs_no_trial)
{
	for_each_seed(seed) {
		struct simulation sim;

		simulation_init(&sim, seed, 2, (double[]){ 4000, 10000 });
		simulation_run(&sim, SECOND);
		for (unsigned int phase = 1; phase < 5; phase++) {
			swap_speeds(&sim);
			sim.view.scenarios = phase % 2;
			simulation_run(&sim, 1);
			if (phase > 1) {
				EXPECT_EQ(phase % 2, sim.order.version);
				EXPECT_EQ(SBO_REASON_REMEMBERED, sim.order.reason);
			}
			simulation_run(&sim, SECOND);
		}
	}
}

TEST(a_bound_version_runs_however_slow_until_its_scenario_ends)
{
	struct simulation sim;

	simulation_init(&sim, 1, 2, (double[]){ 4000, 10000 });
	sim.view.scenarios = 1;
	sim.view.bound = 1;
	simulation_run(&sim, SECOND);
	EXPECT_EQ(0, sim.calls[0]);
	sim.view.scenarios = 0;
	sim.view.bound = SBO_NO_VERSION;
	simulation_run(&sim, SECOND);
	EXPECT_EQ(0, sim.order.choice);
}

TEST(a_new_thread_starts_from_what_the_process_knows)
{
	struct simulation sim;

	simulation_init(&sim, 1, 3, (double[]){ 9000, 3000, 6000 });
	sim.view.learned = 1;
	simulation_run(&sim, 1);
	EXPECT_EQ(1, sim.order.version);
	EXPECT_EQ(SBO_REASON_INHERITED, sim.order.reason);
}

TEST(a_set_t2_spaces_the_trials)
{
	struct simulation often, seldom;

	simulation_init(&often, 1, 2, (double[]){ 4000, 6000 });
	simulation_init(&seldom, 1, 2, often.call_ns);
	often.settings.t2_ns = 10 * NS_PER_MS;
	seldom.settings.t2_ns = NS_PER_S;
	simulation_run(&often, 5 * SECOND);
	simulation_run(&seldom, 5 * SECOND);
	EXPECT_LT(20 * seldom.trials, often.trials);
}

TEST_HARNESS_MAIN
