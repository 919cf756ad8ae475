// SPDX-License-Identifier: MIT
/* Base for T1, the alternate for T1, then the one that got further for T2. */
#include "oaaao.h"

static uint64_t phase_length(const struct sbo_oaaao *oaaao, const struct sbo_settings *settings)
{
	if (oaaao->phase == SBO_PHASE_ID_ACTION)
		return settings->t2_ns ?: SBO_OAAAO_T2_NS;
	return settings->t1_ns ?: SBO_OAAAO_T1_NS;
}

/* A phase ends at a call or a tick, so the two are never quite equally long. */
static uint64_t rate(const struct sbo_progress *progress, enum sbo_score_id score)
{
	bool counted = score == SBO_SCORE_ID_INSTRUCTIONS;
	uint64_t amount = counted ? progress->instructions : progress->work;
	uint64_t time_ns = counted ? progress->counted_ns : progress->time_ns;

	for (; amount >> 32; amount >>= 1)
		time_ns >>= 1;
	return quotient(amount << 32, time_ns);
}

static void compare(struct sbo_oaaao *oaaao, const struct sbo_settings *settings)
{
	uint64_t base, alternate;

	oaaao->score = SBO_SCORE_ID_WORK;
	if (settings->score != SBO_SCORE_ID_WORK && oaaao->base.instructions &&
	    oaaao->current.instructions)
		oaaao->score = SBO_SCORE_ID_INSTRUCTIONS;
	base = rate(&oaaao->base, oaaao->score);
	alternate = rate(&oaaao->current, oaaao->score);
	oaaao->alternate = alternate >= base;
	oaaao->speed_permille = clamp(quotient(alternate * 1000, base), 1, UINT16_MAX);
}

static void begin_next_phase(struct sbo_oaaao *oaaao, const struct sbo_settings *settings)
{
	if (oaaao->phase == SBO_PHASE_ID_BASE) {
		oaaao->base = oaaao->current;
		oaaao->phase = SBO_PHASE_ID_TRIAL;
		oaaao->alternate = true;
	} else if (oaaao->phase == SBO_PHASE_ID_TRIAL) {
		compare(oaaao, settings);
		oaaao->phase = SBO_PHASE_ID_ACTION;
	} else {
		oaaao->phase = SBO_PHASE_ID_BASE;
		oaaao->alternate = false;
	}
	oaaao->current = (struct sbo_progress){};
}

bool sbo_oaaao_step(struct sbo_oaaao *oaaao, const struct sbo_view *view, struct sbo_order *order)
{
	bool over = oaaao->phase == SBO_PHASE_ID_NONE ||
		    oaaao->current.time_ns >= phase_length(oaaao, view->settings);

	if (over)
		begin_next_phase(oaaao, view->settings);
	sbo_order_steady(order, oaaao->alternate ? view->menu->alternate : 0,
			 oaaao->phase == SBO_PHASE_ID_ACTION ? SBO_REASON_FASTER :
							       SBO_REASON_TRIAL);
	order->duration_ns = phase_length(oaaao, view->settings) - oaaao->current.time_ns;
	order->phase = oaaao->phase;
	order->timed = view->observed;
	return over;
}
