// SPDX-License-Identifier: MIT
/* The trampolines' slow path: carrying out a policy's order, call by call. */
#include "kmod.h"
#include "log.h"

/* Untimed calls come back here after about this long, and after this many at most. */
#define CHECK_EVERY_NS (4 * NS_PER_MS)
#define MAX_GRANT 1024
#define GRANT_GROWTH 8
/* A timed call that has been open this long gives way to the calls inside it. */
#define MAX_OPEN_NS (20 * NS_PER_MS)
#define NESTED_GRANT 64
/* A burst ends when this many of its calls were left by longjmp() or an exception. */
#define MAX_LOST 8
/* Under rotate, functions that are never timed move on once in this many calls of others. */
#define ROTATE_FIXED_EVERY 1024

/* A timed call's token holds its start. The extra 1 keeps it above any version number. */
#define TOKEN_SHIFT 8

static uint64_t token_time(uint64_t token)
{
	return (token >> TOKEN_SHIFT) - 1;
}

static void grant(struct sbo_function_state *state, int32_t calls)
{
	state->granted = calls;
	state->slot.countdown = calls;
}

/* Sends the next call down the slow path, without losing count of those made. */
static void cut_short(struct sbo_function_state *state)
{
	int32_t left = state->slot.countdown;

	if (left > 0) {
		state->slot.countdown = 0;
		state->granted -= left;
	}
}

/* Brings the trampolines of this copy in line with what the thread has learnt. */
static void sync_cells(struct sbo_module *module, struct sbo_thread *thread)
{
	struct sbo_area *area = sbo_area_of(module, thread->index);
	uint32_t epoch = __atomic_load_n(&thread->epoch, __ATOMIC_ACQUIRE);

	if (area->epoch != epoch) {
		area->epoch = epoch;
		for (unsigned int i = 0; i < module->nr_functions; i++) {
			if (module->functions[i].state_offset)
				cut_short(sbo_state_of(&module->functions[i], thread->index));
		}
		sbo_module_fix(module, &thread->settings);
	}
	if (sbo_tls.slots)
		thread->oaaao.current.work += sbo_tls.work - area->work_seen;
	area->work_seen = sbo_tls.work;
	sbo_tls.poll = thread->page ? &thread->page->seq : &thread->epoch;
	sbo_tls.seen = thread->page ? thread->seq : epoch;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	sbo_tls.slots = (char *)area;
}

static bool is_done(const struct sbo_function_state *state)
{
	const struct sbo_burst *burst = &state->burst;
	/* Tiny calls would otherwise spend many times the burst's length on being timed. */
	uint64_t overhead_ns = state->order.timed ? burst->calls * SBO_TIMING_COST_NS : 0;

	return burst->calls >= state->order.calls || state->lost >= MAX_LOST ||
	       burst->time_ns + overhead_ns >= state->order.duration_ns;
}

/* How many more calls to let through, given that the last @calls took @elapsed_ns. */
static int32_t next_grant(const struct sbo_thread *thread, const struct sbo_function_state *state,
			  uint64_t calls, uint64_t elapsed_ns)
{
	const struct sbo_order *order = &state->order;
	uint64_t limit = excess(order->calls, state->burst.calls);
	uint64_t horizon_ns = CHECK_EVERY_NS;

	if (order->duration_ns == SBO_FOREVER && !sbo_copy.runtime->pages)
		return lesser(limit, INT32_MAX);
	/* A tick ends the phase of an attached thread. */
	if (!thread->attached || thread->policy != SBO_POLICY_ID_OAAAO)
		horizon_ns = lesser(horizon_ns, excess(order->duration_ns, state->burst.time_ns));
	limit = lesser(limit, lesser(calls * GRANT_GROWTH, MAX_GRANT));
	return lesser(limit, quotient(horizon_ns * calls, elapsed_ns));
}

static uint64_t dispatch(struct sbo_function *function, struct sbo_thread *thread)
{
	struct sbo_function_state *state = sbo_state_of(function, thread->index);
	uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
	uint64_t elapsed_ns = excess(thread->now_ns, state->checked_ns), calls;
	bool stale = state->epoch != __atomic_load_n(&thread->epoch, __ATOMIC_ACQUIRE);

	cut_short(state);
	calls = (uint32_t)state->granted + 1ULL;
	grant(state, 0);
	state->checked_ns = thread->now_ns;
	thread->oaaao.current.work += calls;
	if (function->module->tallies)
		sbo_tally_of(function, thread->index)->calls += calls;

	if (state->open_token) {
		if (!stale && frame < state->open_frame &&
		    thread->now_ns - token_time(state->open_token) < MAX_OPEN_NS) {
			grant(state, NESTED_GRANT);
			return state->slot.version;
		}
		state->open_token = 0;
		state->lost++;
	}
	if (!state->order.timed) {
		state->burst.calls += calls - 1;
		state->burst.time_ns += elapsed_ns;
	}
	if (stale || is_done(state) || thread->policy == SBO_POLICY_ID_OAAAO)
		sbo_decide(function->leader, thread, state);
	if (thread->page && state->noted_seq != thread->seq) {
		state->noted_seq = thread->seq;
		state->heat++;
		sbo_note_choice(function, thread, state, false);
	}

	if (state->order.timed) {
		state->open_frame = frame;
		return SBO_TOKEN_VERSION_MASK + 1;
	}
	state->burst.calls++;
	grant(state, next_grant(thread, state, calls, elapsed_ns));
	return state->slot.version;
}

static uint64_t open_call(struct sbo_function_state *state)
{
	state->open_work = sbo_tls.work;
	state->open_token =
		(sbo_clock_now(&sbo_copy.runtime->clock) + 1) << TOKEN_SHIFT | state->slot.version;
	return state->open_token;
}

static struct sbo_thread *lock_for(const struct sbo_function *function)
{
	struct sbo_thread *thread = sbo_thread_lock();

	if (!thread || thread->index < function->module->max_threads)
		return thread;
	sbo_thread_unlock(thread);
	return NULL;
}

uint64_t sbo_function_enter(struct sbo_function *function)
{
	struct sbo_thread *thread = function->state_offset ? lock_for(function) : NULL;
	struct sbo_module *module = function->module;
	uint64_t token;

	if (!thread)
		return __atomic_load_n(&function->cell->version, __ATOMIC_RELAXED);
	sbo_thread_refresh(thread);
	if (module == sbo_copy.cells) {
		sync_cells(module, thread);
		if (thread->policy == SBO_POLICY_ID_ROTATE &&
		    ++thread->rotations % ROTATE_FIXED_EVERY == 0)
			sbo_module_fix(module, &thread->settings);
	}
	token = dispatch(function, thread);
	/* A new phase of oaaao holds for the thread's other functions at once. */
	if (module == sbo_copy.cells && thread->policy == SBO_POLICY_ID_OAAAO)
		sync_cells(module, thread);
	if (token > SBO_TOKEN_VERSION_MASK)
		token = open_call(sbo_state_of(function, thread->index));
	sbo_thread_unlock(thread);
	return token;
}

static void add_call(struct sbo_burst *burst, uint64_t work, uint64_t time_ns)
{
	burst->calls++;
	burst->work += work;
	burst->time_ns += time_ns;
}

/* @stated_work is the caller's own measure, or NULL to use the compiler's. */
void sbo_function_leave(struct sbo_function *function, uint64_t token, const uint64_t *stated_work)
{
	uint64_t time_ns = excess(sbo_clock_now(&sbo_copy.runtime->clock), token_time(token));
	struct sbo_thread *thread = lock_for(function);
	struct sbo_function_state *state;

	if (!thread)
		return;
	state = sbo_state_of(function, thread->index);
	if (state->open_token == token) {
		uint64_t work = stated_work ? *stated_work : 1 + sbo_tls.work - state->open_work;

		state->open_token = 0;
		cut_short(state);
		add_call(&state->burst, work, time_ns);
		if (function->module->tallies)
			add_call(&sbo_tally_of(function, thread->index)->timed[state->slot.version],
				 work, time_ns);
	}
	sbo_thread_unlock(thread);
}
