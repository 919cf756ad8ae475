// SPDX-License-Identifier: MIT
#include "simulation.h"

#define PREEMPTED_NS 4e6

/* SplitMix64. */
uint64_t random_bits(uint64_t *seed)
{
	uint64_t bits = *seed += 0x9e3779b97f4a7c15;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

double random_fraction(uint64_t *seed)
{
	return (random_bits(seed) >> 11) * 0x1p-53;
}

void simulation_init(struct simulation *sim, uint64_t seed, unsigned int nr_versions,
		     const double *call_ns)
{
	*sim = (struct simulation){ .seed = seed, .noise = 0.05, .preemption = 0.01 };
	sim->record.nr_versions = nr_versions;
	for (unsigned int i = 0; i < nr_versions; i++)
		sim->call_ns[i] = call_ns[i];
	sbo_menu_init(&sim->menu, &sim->record, 0);
	sim->view = (struct sbo_view){ .menu = &sim->menu,
				       .settings = &sim->settings,
				       .bound = SBO_NO_VERSION,
				       .learned = SBO_NO_VERSION };
}

static unsigned int fastest(const struct simulation *sim)
{
	unsigned int best = 0;

	for (unsigned int i = 0; i < sim->record.nr_versions; i++)
		best = sim->call_ns[i] < sim->call_ns[best] ? i : best;
	return best;
}

void simulation_train(struct simulation *sim)
{
	sim->record.flags = SBO_RECORD_TRAINED;
	sim->record.start[0] = fastest(sim);
	for (unsigned int i = 0; i < sim->record.nr_versions; i++)
		sim->versions[i].gain_permille = 1000 * sim->call_ns[0] / sim->call_ns[i];
	sbo_menu_init(&sim->menu, &sim->record, 0);
}

static void obey(struct simulation *sim, double left_ns)
{
	const struct sbo_order *order = &sim->order;
	double call_ns = sim->call_ns[order->version];
	double step_ns = call_ns + (order->timed ? SBO_TIMING_COST_NS : 0);
	double limit_ns =
		order->timed || order->duration_ns < left_ns ? order->duration_ns : left_ns;
	uint64_t calls = lesser(order->calls, limit_ns / step_ns + 1);
	double time_ns = calls * call_ns * (1 + sim->noise * random_fraction(&sim->seed));

	if (random_fraction(&sim->seed) < sim->preemption * time_ns / NS_PER_MS)
		time_ns += PREEMPTED_NS;
	sim->view.burst = (struct sbo_burst){ calls, order->timed ? calls * 100 : 0, time_ns };
	sim->calls[order->version] += calls;
	sim->trials += order->version != order->choice;
	sim->spent_ns += calls * step_ns;
	sim->ideal_ns += calls * sim->call_ns[fastest(sim)];
}

void simulation_run(struct simulation *sim, double duration_ns)
{
	double end_ns = sim->spent_ns + duration_ns;

	while (sim->spent_ns < end_ns) {
		sbo_adaptive_step(&sim->adaptive, &sim->view, &sim->order);
		sim->view.learned = SBO_NO_VERSION;
		sim->view.rules_changed = false;
		obey(sim, end_ns - sim->spent_ns);
	}
}

double simulation_loss(const struct simulation *sim)
{
	return 1 - sim->ideal_ns / sim->spent_ns;
}
