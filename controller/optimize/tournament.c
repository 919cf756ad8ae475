// SPDX-License-Identifier: GPL-3.0-or-later
#include <math.h>

#include "tournament.h"

/* Standard errors by which a candidate must lead, to be measured again and then to win. */
#define CONTEND_SIGMAS 1.0
#define CONFIRM_SIGMAS 1.0
/* Standard errors by which a leader must beat base to need no further measurement. */
#define SETTLED_SIGMAS 1.5

/* The tweak with the highest priority is tried from the first round on. */
#define OPENING_TWEAK 0
#define OPENING_PASSES 4
#define LOWER_LEVEL_PASSES 2
/* This many tweaks are likelier to help a leader than another start or profile is. */
#define LIKELY_TWEAKS 6

#define MAX_CONTENDERS 2
/* A candidate that has not won after this many rounds is not measured again. */
#define MAX_ATTEMPTS 2
/* The part of a unit's time that each step of a recipe's complexity must save. */
#define COMPLEXITY_PRICE 0.003
/* A group's profile is tried where this much of a unit's work is in it, and as much outside. */
#define MIN_GROUP_FRACTION 0.03

static bool usable(const struct candidate *candidate)
{
	return candidate->recipe.start && !candidate->rejected && candidate->rounds->len;
}

static void try_new(struct unit *unit, struct recipe recipe, const struct candidate *parent)
{
	struct candidate *candidate = unit_candidate(unit, &recipe);

	if (candidate->rounds->len)
		return;
	candidate->parent = parent;
	unit_line_up(unit, candidate);
}

static double estimated_work(const struct unit *unit, const struct input_set *inputs)
{
	double work = 0;

	for (unsigned int i = 0; i < inputs->len; i++)
		work += unit->root->shares[inputs->inputs[i]];
	return work;
}

/* Otherwise its profile says nothing of the unit, or the same as that of all inputs. */
static bool group_matters(const struct unit *unit, const struct input_groups *inputs,
			  unsigned int group)
{
	double all = estimated_work(unit, &inputs->all);
	double inside = estimated_work(unit, &inputs->groups[group]);

	return MIN(inside, all - inside) > MIN_GROUP_FRACTION * all;
}

static void try_groups(struct unit *unit, const struct cookbook *book,
		       const struct input_groups *inputs, struct recipe recipe)
{
	for (unsigned int group = 0; group < inputs->nr_groups; group++)
		if (group_matters(unit, inputs, group))
			try_new(unit,
				recipe_with_profile(book, recipe, PROFILE_FIRST_GROUP + group),
				NULL);
}

static void try_opening(struct unit *unit, const struct cookbook *book, unsigned int start,
			unsigned int pass)
{
	static const struct {
		bool profiled, tweaked;
	} styles[] = { { true, false }, { false, true }, { true, true }, { false, false } };
	unsigned int style = (start + pass) % G_N_ELEMENTS(styles);
	struct recipe recipe = { .start = book->starts->pdata[start] };

	if (styles[style].profiled || recipe.start->preset.needs_profile)
		recipe.profile = PROFILE_ALL;
	if (styles[style].tweaked && book->tweaks->len)
		recipe_add_tweak(book, &recipe, OPENING_TWEAK);
	try_new(unit, recipe, NULL);
}

/*
 * A slow build may leave time for one short round, so neighbours in the lineup differ in all
 * three of start, profile and opening tweak. The lower levels are only for other CPUs.
 */
static void try_openings(struct unit *unit, const struct cookbook *book)
{
	const struct named_preset *first = book->starts->pdata[0];

	for (unsigned int pass = 0; pass < OPENING_PASSES; pass++) {
		for (unsigned int i = 0; i < book->starts->len; i++) {
			const struct named_preset *start = book->starts->pdata[i];

			if (pass < LOWER_LEVEL_PASSES || start->preset.isa == first->preset.isa)
				try_opening(unit, book, i, pass);
		}
	}
}

static struct recipe without_opening_tweak(struct recipe recipe)
{
	recipe.tweaks &= ~(UINT64_C(1) << OPENING_TWEAK);
	return recipe;
}

/* The best, with one of the opening's three choices changed. */
static void try_neighbours(struct unit *unit, const struct cookbook *book)
{
	struct recipe best = unit->best->recipe, moved = best;

	try_new(unit, without_opening_tweak(best), NULL);
	if (!best.start->preset.needs_profile)
		try_new(unit,
			recipe_with_profile(book, best,
					    best.profile == PROFILE_ALL ? PROFILE_NONE :
									  PROFILE_ALL),
			NULL);
	for (unsigned int i = 0; i < book->starts->len; i++) {
		moved.start = book->starts->pdata[i];
		if (moved.profile != PROFILE_NONE || !moved.start->preset.needs_profile)
			try_new(unit, moved, NULL);
	}
}

/* The candidate outside the lineup that most deserves another measurement, or NULL. */
static struct candidate *next_contender(const struct unit *unit, const struct input_set *inputs)
{
	struct candidate *candidate, *contender = NULL;
	double most = 0;

	for_each_item(candidate, unit->candidates) {
		double lead;

		if (!usable(candidate) || unit_entry(unit, candidate) ||
		    candidate_nr_rounds(candidate) >= MAX_ATTEMPTS)
			continue;
		lead = saving_at_least(compare(unit, candidate, unit->best, inputs),
				       CONTEND_SIGMAS);
		if (lead > most) {
			most = lead;
			contender = candidate;
		}
	}
	return contender;
}

static void retry_contenders(struct unit *unit, const struct input_set *inputs, unsigned int count)
{
	for (struct candidate *contender; count-- && (contender = next_contender(unit, inputs));)
		unit_line_up(unit, contender);
}

/* Returns the tweaks that were tried, and sets how much each surely helped. */
static uint64_t rate_tweaks(const struct unit *unit, const struct input_set *inputs,
			    double help[MAX_TWEAKS])
{
	const struct candidate *candidate;
	uint64_t tried = 0;

	for_each_item(candidate, unit->candidates) {
		const struct candidate *parent = candidate->parent;
		uint64_t tweak;

		if (!parent || !(candidate->rejected || candidate->rounds->len))
			continue;
		tweak = candidate->recipe.tweaks & ~parent->recipe.tweaks;
		tried |= tweak;
		/* One that left the size alone did nothing, whatever the noise says. */
		if (tweak && usable(candidate) && candidate->bytes != parent->bytes)
			help[__builtin_ctzll(tweak)] = saving_at_least(
				compare(unit, candidate, parent, inputs), CONTEND_SIGMAS);
	}
	return tried;
}

/* Adds the helpful tweaks to the best, most helpful first, and tries each step. */
static void try_combinations(struct unit *unit, const struct cookbook *book,
			     double help[MAX_TWEAKS])
{
	struct recipe recipe = unit->best->recipe;

	for (;;) {
		unsigned int top = 0;

		for (unsigned int tweak = 0; tweak < book->tweaks->len; tweak++)
			if (help[tweak] > help[top])
				top = tweak;
		if (help[top] <= 0)
			return;
		help[top] = 0;
		if (recipe_add_tweak(book, &recipe, top))
			try_new(unit, recipe, NULL);
	}
}

/*
 * The same size with and without it means that it found nothing to change. What it finds
 * depends on the level and on having a profile.
 */
static bool opening_tweak_is_idle(const struct unit *unit)
{
	const struct recipe *best = &unit->best->recipe;
	const struct candidate *with, *without;

	for_each_item(with, unit->candidates) {
		struct recipe bare = without_opening_tweak(with->recipe);

		if (!usable(with) || bare.start->preset.isa != best->start->preset.isa ||
		    (bare.profile == PROFILE_NONE && best->profile != PROFILE_NONE))
			continue;
		for_each_item(without, unit->candidates)
			if (with != without && recipe_equal(&without->recipe, &bare) &&
			    with->bytes == without->bytes)
				return true;
	}
	return false;
}

/* Tries up to @count more. A part of the opening tweak is tried in place of the whole. */
static void try_tweaks(struct unit *unit, const struct cookbook *book, uint64_t tried,
		       unsigned int count)
{
	unsigned int end = unit->lineup->len + count;
	bool idle = opening_tweak_is_idle(unit);

	for (unsigned int tweak = 0; tweak < book->tweaks->len && unit->lineup->len < end;
	     tweak++) {
		bool is_part = tweak_includes(book, OPENING_TWEAK, tweak);
		struct recipe recipe = unit->best->recipe;

		if (is_part)
			recipe = without_opening_tweak(recipe);
		if (!(tried >> tweak & 1) && !(is_part && idle) &&
		    recipe_add_tweak(book, &recipe, tweak))
			try_new(unit, recipe, unit->best);
	}
}

void propose(struct unit *unit, const struct cookbook *book, const struct input_groups *inputs)
{
	double help[MAX_TWEAKS] = {};
	uint64_t tried = rate_tweaks(unit, &inputs->all, help);

	unit_clear_lineup(unit);
	unit->in_doubt = false;
	if (unit->alone)
		return;
	if (!unit->best) {
		try_openings(unit, book);
		try_groups(unit, book, inputs, (struct recipe){ .start = book->starts->pdata[0] });
		return;
	}

	unit->in_doubt = compare(unit, unit->best, unit_base(unit), &inputs->all).mean > 0 &&
			 confirmed_saving(unit, unit->best, unit_base(unit), &inputs->all,
					  SETTLED_SIGMAS) <= 0;
	unit_line_up(unit, unit->best);
	retry_contenders(unit, &inputs->all, MAX_CONTENDERS);
	try_combinations(unit, book, help);
	for (unsigned int group = 0; unit->adapts && group < inputs->nr_groups; group++)
		retry_contenders(unit, &inputs->groups[group], 1);
	try_tweaks(unit, book, tried, LIKELY_TWEAKS);
	try_neighbours(unit, book);
	try_groups(unit, book, inputs, unit->best->recipe);
	try_tweaks(unit, book, tried, MAX_TWEAKS);
}

/* Units get versions by their share of the run for each instruction to be compiled. */
static unsigned int allowed_length(const struct unit *unit, unsigned int width, double generosity)
{
	double earned = generosity * sqrt(unit->share / unit->size);
	unsigned int length = MIN(earned, MIN(unit->lineup->len, width));

	/* With no room for a rival, the best is built again only to settle whether it gains. */
	return unit->best && length < 2 ? unit->in_doubt : length;
}

static double instructions_at(GPtrArray *units, unsigned int width, double generosity)
{
	const struct unit *unit;
	double total = 0;

	for_each_item(unit, units)
		total += (double)unit->size * allowed_length(unit, width, generosity);
	return total;
}

double trim_lineups(GPtrArray *units, unsigned int width, double instructions)
{
	double generosity = 1e9;
	struct unit *unit;

	while (generosity > 1 && instructions_at(units, width, generosity) > instructions)
		generosity *= 0.9;
	for_each_item(unit, units)
		g_ptr_array_set_size(unit->lineup, allowed_length(unit, width, generosity));
	return instructions_at(units, width, generosity);
}

double judge(struct unit *unit, const struct input_groups *inputs, unsigned int round)
{
	const struct candidate *holder = unit->best ?: unit_base(unit);
	struct candidate *candidate, *winner = NULL;
	double top = -INFINITY, progress = 0;

	if (unit->alone || !unit_base(unit)->rounds->len)
		return 0;
	unit->share = candidate_share(unit_base(unit), &inputs->all);
	for_each_item(candidate, unit->candidates) {
		struct saving saving;
		double score;

		if (!usable(candidate))
			continue;
		saving = compare(unit, candidate, holder, &inputs->all);
		if (candidate_measured_in(candidate, round))
			progress = MAX(progress, saving_at_least(saving, 2 * CONTEND_SIGMAS));
		if (unit->best && candidate != holder &&
		    confirmed_saving(unit, candidate, holder, &inputs->all, CONFIRM_SIGMAS) <= 0)
			continue;
		score = saving.mean -
			COMPLEXITY_PRICE * unit->share * recipe_complexity(&candidate->recipe);
		if (score > top) {
			top = score;
			winner = candidate;
		}
	}
	unit->best = winner;
	return progress;
}
