// SPDX-License-Identifier: MIT
/* A policy of the program's own. */
#include "api.h"

_Static_assert(sizeof(struct sbo_adaptive) >= SBO_POLICY_STATE_WORDS * sizeof(uint64_t),
	       "a function's state has room for that of the program's policy");

static sbo_policy_fn custom_policy;

static void custom_step(const struct sbo_thread *thread, uint64_t *state,
			const struct sbo_view *view, struct sbo_order *order)
{
	const struct sbo_record *record = view->menu->record;
	struct sbo_signals signals;
	struct sbo_observation observation = {
		.function = sbo_record_string(record, record->name),
		.usable = view->menu->usable,
		.version = order->version,
		.calls = order->timed ? view->burst.calls : 0,
		.work = view->burst.work,
		.time_ns = order->timed ? view->burst.time_ns : 0,
		.signals = &signals,
		.state = state,
	};
	struct sbo_decision decision;

	sbo_fill_signals(thread, &signals);
	decision = __atomic_load_n(&custom_policy, __ATOMIC_ACQUIRE)(&observation);
	if (decision.version >= SBO_MAX_VERSIONS || !(view->menu->usable & 1U << decision.version))
		decision.version = 0;
	sbo_order_steady(order, decision.version, SBO_REASON_CUSTOM);
	order->calls = decision.calls ?: 1;
	order->timed = decision.timed;
}

void sbo_set_policy(sbo_policy_fn policy)
{
	struct sbo_runtime *runtime = sbo_get_runtime();

	/* Another thread may be on its way into custom_step(), so this never becomes NULL. */
	if (policy)
		__atomic_store_n(&custom_policy, policy, __ATOMIC_RELEASE);
	__atomic_store_n(&sbo_copy.custom_step, policy ? custom_step : NULL, __ATOMIC_RELEASE);
	__atomic_add_fetch(&sbo_copy.custom_changes, 1, __ATOMIC_RELEASE);
	if (!runtime)
		return;
	for (uint32_t i = __atomic_load_n(&runtime->nr_threads, __ATOMIC_ACQUIRE); i--;)
		sbo_thread_void_orders(&runtime->threads[i]);
}
