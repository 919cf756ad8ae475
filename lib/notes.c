// SPDX-License-Identifier: MIT
/* Telling the module what a thread has chosen. */
#include "kmod.h"
#include "text.h"

static void describe(struct sbo_choice *choice, const struct sbo_function *function,
		     const struct sbo_thread *thread, const struct sbo_function_state *state)
{
	const struct sbo_record *record = function->menu.record;
	unsigned int version = state->order.choice;
	unsigned int base = sbo_measured_speed(function, thread, 0);

	sbo_text_copy(choice->function, sbo_record_string(record, record->name),
		      sizeof(choice->function));
	sbo_text_copy(choice->version, sbo_record_string(record, record->versions[version].name),
		      sizeof(choice->version));
	choice->gain_permille = base ? 1000 * 1000 / base : record->versions[version].gain_permille;
	choice->switches = state->switches;
}

/* The function's entry, or a free one, or that of a colder function; or SBO_MAX_CHOICES. */
static unsigned int find_entry(const struct sbo_thread *thread, uint32_t id, uint32_t heat)
{
	struct sbo_notes *notes = &thread->page->notes;
	unsigned int used = lesser(notes->nr_choices, SBO_MAX_CHOICES);
	unsigned int coldest = SBO_MAX_CHOICES;

	for (unsigned int i = 0; i < used; i++) {
		if (thread->noted[i].id == id)
			return i;
		if (thread->noted[i].heat < heat) {
			heat = thread->noted[i].heat;
			coldest = i;
		}
	}
	if (used == SBO_MAX_CHOICES)
		return coldest;
	notes->nr_choices = used + 1;
	return used;
}

void sbo_note_choice(const struct sbo_function *function, struct sbo_thread *thread,
		     const struct sbo_function_state *state, bool news)
{
	struct sbo_notes *notes = &thread->page->notes;
	unsigned int entry = find_entry(thread, function->id, state->heat);

	notes->policy = thread->policy;
	notes->phase = state->order.phase;
	if (entry < SBO_MAX_CHOICES) {
		thread->noted[entry].id = function->id;
		thread->noted[entry].heat = state->heat;
		describe(&notes->choices[entry], function, thread, state);
	}
	if (news) {
		describe(&notes->ring[notes->head % SBO_RING_SIZE], function, thread, state);
		__atomic_store_n(&notes->head, notes->head + 1, __ATOMIC_RELEASE);
	}
}
