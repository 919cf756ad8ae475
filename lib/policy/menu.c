// SPDX-License-Identifier: MIT
/* What a function's record offers on this CPU. */
#include "policy.h"
#include "text.h"

void sbo_menu_init(struct sbo_menu *menu, const struct sbo_record *record, unsigned int isa)
{
	*menu = (struct sbo_menu){ .record = record, .usable = 1 };
	for (unsigned int i = 1; i < record->nr_versions; i++) {
		if (record->versions[i].isa > isa)
			continue;
		menu->usable |= 1U << i;
		menu->alternate = i;
		if (i == record->start[isa])
			menu->start = i;
		if (record->versions[i].isa > record->versions[menu->prior].isa)
			menu->prior = i;
	}
}

/* The first usable version that is bound to @scenario, or SBO_NO_VERSION. */
unsigned int sbo_menu_bound(const struct sbo_menu *menu, const char *scenario)
{
	const struct sbo_record *record = menu->record;

	for (unsigned int i = 0; i < record->nr_versions; i++) {
		if (menu->usable & 1U << i &&
		    sbo_text_lists(sbo_record_string(record, record->versions[i].scenarios),
				   scenario))
			return i;
	}
	return SBO_NO_VERSION;
}
