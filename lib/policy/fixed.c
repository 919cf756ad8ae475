// SPDX-License-Identifier: MIT
/* The policies that measure nothing: off, pin and rotate. */
#include "policy.h"
#include "text.h"

/* How much of an observed function's time goes into one sample of its speed. */
#define SAMPLE_NS (200 * NS_PER_US)

void sbo_order_steady(struct sbo_order *order, unsigned int version, enum sbo_reason reason)
{
	*order = (struct sbo_order){
		.duration_ns = SBO_FOREVER,
		.calls = SBO_ANY_CALLS,
		.version = version,
		.choice = version,
		.reason = reason,
	};
}

static void pin(const struct sbo_view *view, struct sbo_order *order)
{
	const struct sbo_record *record = view->menu->record;

	sbo_order_steady(order, 0, SBO_REASON_MISSING);
	for (unsigned int i = 0; i < record->nr_versions; i++) {
		if (view->menu->usable & 1U << i &&
		    sbo_text_lists(sbo_record_string(record, record->versions[i].name),
				   view->settings->version))
			sbo_order_steady(order, i, SBO_REASON_PINNED);
	}
	if (view->observed) {
		order->timed = true;
		order->duration_ns = SAMPLE_NS;
	}
}

/* Also says what the other policies mean for a function whose calls they never see. */
void sbo_fixed_step(const struct sbo_view *view, struct sbo_order *order)
{
	bool trained = view->menu->record->flags & SBO_RECORD_TRAINED;

	if (view->settings->policy == SBO_POLICY_ID_PIN)
		pin(view, order);
	else if (view->settings->policy == SBO_POLICY_ID_OFF)
		sbo_order_steady(order, 0, SBO_REASON_OFF);
	else
		sbo_order_steady(order, view->menu->start,
				 trained ? SBO_REASON_TRAINED : SBO_REASON_PRIOR);
}

void sbo_rotate_step(const struct sbo_view *view, struct sbo_order *order)
{
	const struct sbo_menu *menu = view->menu;
	bool first = order->reason != SBO_REASON_ROTATED;

	sbo_order_steady(order,
			 first ? menu->start : sbo_next_version(menu->usable, order->version),
			 SBO_REASON_ROTATED);
	order->timed = view->observed;
	if (view->settings->t1_ns)
		order->duration_ns = view->settings->t1_ns;
	else
		order->calls = 1;
}
