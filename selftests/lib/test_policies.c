// SPDX-License-Identifier: GPL-3.0-or-later
/* oaaao's phases, and what holds for every policy on any trace. */
#include "policy/oaaao.h"
#include "simulation.h"

#include <kselftest_harness.h>

/* Runs one phase to its end at these rates per microsecond, and returns its length. */
static uint64_t run_phase(struct simulation *sim, struct sbo_oaaao *oaaao, uint64_t instructions,
			  uint64_t work)
{
	uint64_t length_ns = 0;

	do {
		length_ns += NS_PER_MS;
		oaaao->current.time_ns += NS_PER_MS;
		oaaao->current.counted_ns += instructions ? NS_PER_MS : 0;
		oaaao->current.instructions += 1000 * instructions;
		oaaao->current.work += 1000 * work;
	} while (!sbo_oaaao_step(oaaao, &sim->view, &sim->order));
	return length_ns;
}

static void begin_oaaao(struct simulation *sim, struct sbo_oaaao *oaaao)
{
	simulation_init(sim, 1, 3, (double[]){ 1, 1, 1 });
	*oaaao = (struct sbo_oaaao){};
	sbo_oaaao_step(oaaao, &sim->view, &sim->order);
}

TEST(oaaao_runs_base_then_the_alternate_then_whichever_retired_more)
{
	struct sbo_oaaao oaaao;
	struct simulation sim;

	begin_oaaao(&sim, &oaaao);
	for (unsigned int alternate_wins = 0; alternate_wins < 2; alternate_wins++) {
		EXPECT_EQ(0, sim.order.version);
		EXPECT_EQ(NS_PER_S, run_phase(&sim, &oaaao, 100, 50));
		EXPECT_EQ(2, sim.order.version);
		EXPECT_EQ(NS_PER_S, run_phase(&sim, &oaaao, alternate_wins ? 101 : 99,
					      alternate_wins ? 1 : 500));
		EXPECT_EQ(alternate_wins ? 2 : 0, sim.order.version);
		EXPECT_EQ(SBO_SCORE_ID_INSTRUCTIONS, oaaao.score);
		EXPECT_EQ(10 * NS_PER_S, run_phase(&sim, &oaaao, 100, 50));
	}
}

TEST(oaaao_scores_work_without_a_counter_or_when_asked)
{
	for (unsigned int asked = 0; asked < 2; asked++) {
		struct sbo_oaaao oaaao;
		struct simulation sim;

		begin_oaaao(&sim, &oaaao);
		sim.settings.score = asked ? SBO_SCORE_ID_WORK : SBO_SCORE_ID_UNSET;
		run_phase(&sim, &oaaao, 100 * asked, 50);
		run_phase(&sim, &oaaao, 10 * asked, 60);
		EXPECT_EQ(2, sim.order.version);
		EXPECT_EQ(SBO_SCORE_ID_WORK, oaaao.score);
	}
}

/* Of any magnitude up to 2^@bits, and often zero. */
static uint64_t random_size(uint64_t *seed, unsigned int bits)
{
	uint64_t mask = (1ULL << random_bits(seed) % (bits + 1)) - 1;

	return random_bits(seed) & mask;
}

static void randomise_function(struct simulation *sim, uint64_t seed)
{
	unsigned int count = 1 + random_bits(&seed) % SBO_MAX_VERSIONS;
	unsigned int isa = random_bits(&seed) % SBO_NR_ISA_LEVELS;

	simulation_init(sim, seed, count, (double[SBO_MAX_VERSIONS]){});
	for (unsigned int i = 1; i < count; i++) {
		sim->versions[i].isa = random_bits(&seed) % SBO_NR_ISA_LEVELS;
		sim->versions[i].gain_permille = random_size(&seed, 16);
	}
	sim->record.flags = random_bits(&seed) & SBO_RECORD_TRAINED;
	sim->record.start[isa] = random_bits(&seed);
	sim->settings.t1_ns = random_size(&seed, 1) * random_size(&seed, 46);
	sim->settings.t2_ns = random_size(&seed, 1) * random_size(&seed, 46);
	sbo_menu_init(&sim->menu, &sim->record, isa);
}

static void randomise_view(struct simulation *sim)
{
	uint64_t *seed = &sim->seed;

	sim->view.burst = (struct sbo_burst){ random_size(seed, 20), random_size(seed, 62),
					      random_size(seed, 46) };
	sim->view.rules_changed = !(random_bits(seed) % 100);
	if (!(random_bits(seed) % 20))
		sim->view.scenarios = random_bits(seed) % 16;
}

/* The sanitizers watch for overflow and division by zero meanwhile. */
TEST(no_trace_makes_a_policy_order_an_unusable_version)
{
	for (uint64_t seed = 1; seed <= 600; seed++) {
		struct sbo_oaaao oaaao = {};
		struct simulation sim;

		randomise_function(&sim, seed);
		for (int step = 0; step < 2000; step++) {
			randomise_view(&sim);
			oaaao.current.time_ns += sim.view.burst.time_ns;
			oaaao.current.work += sim.view.burst.work;
			if (seed % 4 == 0)
				sbo_oaaao_step(&oaaao, &sim.view, &sim.order);
			else if (seed % 8 == 1)
				sbo_rotate_step(&sim.view, &sim.order);
			else
				sbo_adaptive_step(&sim.adaptive, &sim.view, &sim.order);
			ASSERT_TRUE(sim.menu.usable >> sim.order.version & 1);
			ASSERT_TRUE(sim.menu.usable >> sim.order.choice & 1);
			ASSERT_NE(0, sim.order.calls);
		}
	}
}

TEST_HARNESS_MAIN
