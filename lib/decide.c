// SPDX-License-Identifier: MIT
/* Asking the policy in force for a function's next order, and making its choice known. */
#include "kmod.h"
#include "log.h"

static unsigned int bound_version(const struct sbo_function *function,
				  const struct sbo_thread *thread)
{
	unsigned int version = SBO_NO_VERSION;

	for (unsigned int i = 0; i < SBO_MAX_RULES && version == SBO_NO_VERSION; i++) {
		if (thread->sample.holds & 1U << i)
			version = sbo_menu_bound(&function->menu, thread->page->names.scenarios[i]);
	}
	return version;
}

/* In permille of the speed of the thread's choice; 0 if no trial has measured it. */
unsigned int sbo_measured_speed(const struct sbo_function *function,
				const struct sbo_thread *thread, unsigned int version)
{
	const struct sbo_function_state *state = sbo_state_of(function, thread->index);
	unsigned int alternate = thread->oaaao.speed_permille;

	if (state->policy == SBO_POLICY_ID_ADAPTIVE)
		return state->adaptive.tried & 1U << version ? state->adaptive.speed[version] : 0;
	if (state->policy != SBO_POLICY_ID_OAAAO || !alternate)
		return 0;
	if (version == state->order.choice)
		return 1000;
	if (version == function->menu.alternate)
		return alternate;
	return version ? 0 : 1000 * 1000 / alternate;
}

static uint32_t regime_of(const struct sbo_thread *thread)
{
	return thread->regime + __atomic_load_n(&sbo_copy.custom_changes, __ATOMIC_RELAXED);
}

static void step(struct sbo_thread *thread, struct sbo_function_state *state,
		 const struct sbo_view *view)
{
	sbo_custom_step_fn custom_step = __atomic_load_n(&sbo_copy.custom_step, __ATOMIC_ACQUIRE);
	uint32_t regime = regime_of(thread);
	unsigned int policy = view->settings->policy;

	if (policy == SBO_POLICY_ID_ADAPTIVE && custom_step)
		policy = SBO_POLICY_ID_CUSTOM;
	if (state->regime != regime || state->policy != policy) {
		state->regime = regime;
		state->policy = policy;
		state->order = (struct sbo_order){};
		for (size_t i = 0; i < ARRAY_SIZE(state->words); i++)
			state->words[i] = 0;
	}
	thread->policy = policy;

	if (policy == SBO_POLICY_ID_ADAPTIVE)
		sbo_adaptive_step(&state->adaptive, view, &state->order);
	else if (policy == SBO_POLICY_ID_CUSTOM)
		custom_step(thread, state->words, view, &state->order);
	else if (policy == SBO_POLICY_ID_ROTATE)
		sbo_rotate_step(view, &state->order);
	else if (policy != SBO_POLICY_ID_OAAAO)
		sbo_fixed_step(view, &state->order);
	else if (sbo_oaaao_step(&thread->oaaao, view, &state->order))
		sbo_thread_void_orders(thread);
}

static void announce(const struct sbo_function *function, struct sbo_thread *thread,
		     const struct sbo_function_state *state, unsigned int previous)
{
	unsigned int speed = 0;

	if (state->order.reason == SBO_REASON_FASTER)
		speed = sbo_measured_speed(function, thread, previous);
	for (; function; function = function->follower) {
		sbo_log_choice(thread, function, &state->order, speed ? 1000 * 1000 / speed : 0);
		if (thread->page)
			sbo_note_choice(function, thread, state, state->order.choice != previous);
	}
}

void sbo_decide(struct sbo_function *function, struct sbo_thread *thread,
		struct sbo_function_state *state)
{
	const struct sbo_order last = state->order, *order = &state->order;
	bool newcomer = state->tid != thread->tid;
	bool restarted = state->regime != regime_of(thread);
	struct sbo_view view = {
		.menu = &function->menu,
		.settings = &thread->settings,
		.burst = state->burst,
		.nr_functions = function->module->nr_functions,
		.scenarios = thread->sample.holds,
		.rules_changed = state->names_generation != thread->names_generation,
		.bound = bound_version(function, thread),
		.learned = newcomer || restarted ? function->learned : SBO_NO_VERSION,
		.observed = function->module->tallies,
	};

	if (last.timed && view.burst.calls)
		sbo_log_speed(thread, function, last.version, &view.burst);
	state->epoch = __atomic_load_n(&thread->epoch, __ATOMIC_ACQUIRE);
	state->tid = thread->tid;
	state->names_generation = thread->names_generation;
	state->burst = (struct sbo_burst){};
	state->lost = 0;
	step(thread, state, &view);

	state->slot.version = order->version;
	if (order->version != last.version && !newcomer) {
		state->switches++;
		if (view.observed)
			sbo_tally_of(function, thread->index)->switches++;
	}
	if (order->proven && (order->choice != last.choice || !last.proven)) {
		function->learned = order->choice;
		__atomic_store_n(&function->cell->version, order->choice, __ATOMIC_RELAXED);
	}
	if (newcomer || order->reason != last.reason ||
	    (order->choice != last.choice && order->reason != SBO_REASON_ROTATED))
		announce(function, thread, state, last.choice);
}
