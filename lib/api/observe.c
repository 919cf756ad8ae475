// SPDX-License-Identifier: MIT
/* Reading the calling thread's signals and choices. */
#include <errno.h>

#include "api.h"
#include "text.h"

_Static_assert(SBO_SIGNALS_COUNTERS == SBO_MAX_COUNTERS, "<sbo.h> has room for every counter");

/* Returns the calling thread, locked and up to date; or NULL. */
static struct sbo_thread *lock_current(void)
{
	struct sbo_thread *thread = sbo_get_runtime() ? sbo_thread_lock() : NULL;

	if (thread)
		sbo_thread_refresh(thread);
	return thread;
}

void sbo_fill_signals(const struct sbo_thread *thread, struct sbo_signals *signals)
{
	signals->time_ns = thread->attached ? thread->sample.time_ns : thread->now_ns;
	signals->attached = thread->attached;
	signals->scenarios = thread->sample.holds;
	signals->counters_valid = thread->sample.valid;
	for (unsigned int i = 0; i < SBO_MAX_COUNTERS; i++)
		signals->counters[i] = thread->sample.counters[i];
}

void sbo_get_signals(struct sbo_signals *signals)
{
	struct sbo_thread *thread = lock_current();

	*signals = (struct sbo_signals){};
	if (thread) {
		sbo_fill_signals(thread, signals);
		sbo_thread_unlock(thread);
	} else if (sbo_copy.runtime) {
		signals->time_ns = sbo_clock_now(&sbo_copy.runtime->clock);
	}
}

int sbo_scenario_name(unsigned int scenario, char *name, size_t size)
{
	struct sbo_thread *thread = lock_current();
	char label[SBO_LABEL_SIZE];
	int result = -ENOENT;

	if (!thread)
		return result;
	if (thread->page && scenario < lesser(thread->page->names.nr_scenarios, SBO_MAX_RULES)) {
		size_t length = sbo_text_copy(label, thread->page->names.scenarios[scenario],
					      sizeof(label)) -
				label;

		result = length < size ? 0 : -ERANGE;
		if (!result)
			sbo_text_copy(name, label, size);
	}
	sbo_thread_unlock(thread);
	return result;
}

/* A function that this thread has not called yet shows what the process would start it with. */
static void describe(struct sbo_function_choice *choice, const struct sbo_function *function,
		     const struct sbo_thread *thread)
{
	const struct sbo_record *record = function->menu.record;
	struct sbo_order order = function->fixed;

	if (thread && function->state_offset && thread->index < function->module->max_threads &&
	    sbo_state_of(function, thread->index)->tid == thread->tid)
		order = sbo_state_of(function, thread->index)->order;
	else if (thread && thread->settings.policy == SBO_POLICY_ID_ADAPTIVE &&
		 function->leader->learned != SBO_NO_VERSION)
		sbo_order_steady(&order, function->leader->learned, SBO_REASON_INHERITED);
	choice->function = sbo_record_string(record, record->name);
	choice->version = sbo_record_string(record, record->versions[order.choice].name);
	choice->reason = sbo_reason_name(order.reason);
}

size_t sbo_get_choices(struct sbo_function_choice *choices, size_t capacity)
{
	struct sbo_thread *thread = lock_current();
	const struct sbo_module *module = __atomic_load_n(&sbo_copy.modules, __ATOMIC_ACQUIRE);
	size_t count = 0;

	for (; module; module = module->next) {
		for (unsigned int i = 0; i < module->nr_functions; i++) {
			if (module->functions[i].menu.record && count++ < capacity)
				describe(&choices[count - 1], &module->functions[i], thread);
		}
	}
	if (thread)
		sbo_thread_unlock(thread);
	return count;
}
