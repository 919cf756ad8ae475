// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * A version is kept if it is worth more than its bytes. Worth is the fraction of the
 * run that it is expected to save, and the price of a byte rises until the program's
 * growth fits the budget. That spends the budget on the best gain per byte first.
 */
#include <math.h>

#include "selection.h"

/* Growth, as a fraction of the program's text. A small program counts as MIN_TEXT_BYTES. */
#define GROWTH_AIM 0.22
#define GROWTH_LIMIT 0.55
#define MIN_TEXT_BYTES (48 << 10)
/* What doubling the text must save, at least. */
#define LOWEST_PRICE 0.01
#define PRICE_STEP 1.08

#define TRAMPOLINE_BYTES 200
#define FIXED_CALL_NS 0.3
#define TIMED_CALL_NS 1.2
/* The part of a timed unit's own time that goes on trials and on counting work. */
#define TRIAL_COST 0.003

/* Standard errors by which a version must beat base, or a rival on one group of inputs. */
#define KEEP_SIGMAS 1.5
#define GROUP_SIGMAS 2.0
#define CAUTIOUS_SIGMAS 3.0
/* The part of its unit's time that a version must save to be kept with caution. */
#define CAUTIOUS_GAIN 0.08
/* A start that nothing can mend may not surely cost any input more than this. */
#define HARM_SIGMAS 2.0
#define HARM_TOLERANCE 0.001
/* The part of its unit's time that such a start must save for the risk of a profile. */
#define PROFILE_RISK 0.01

/* The chance of meeting a CPU one level below this one, or one further down. */
#define NEXT_LEVEL_WEIGHT 0.3
#define LOWER_LEVEL_WEIGHT 0.05
/* The chance of meeting an input that the profile misleads. */
#define SAFETY_NET_WEIGHT 0.1

/* Each name costs a run of every input to check, so rare sets of tweaks share one. */
#define MAX_TWEAKED_NAMES 6
#define SHARED_SUFFIX "-tuned"

struct chooser {
	struct unit *unit;
	const struct selection *terms;
	double byte_price;
};

static double overhead(const struct unit *unit)
{
	if (unit->fixed)
		return unit->rate * FIXED_CALL_NS;
	return unit->rate * TIMED_CALL_NS + unit->share * TRIAL_COST;
}

static bool harms_an_input(const struct unit *unit, const struct candidate *candidate,
			   const struct input_set *inputs)
{
	for (unsigned int i = 0; i < inputs->len; i++) {
		struct input_set one = { &inputs->inputs[i], 1 };
		struct saving saving = compare(unit, candidate, unit_base(unit), &one);

		if (saving_at_least(saving, -HARM_SIGMAS) < -HARM_TOLERANCE)
			return true;
	}
	return false;
}

/* What the candidate saves as a start, or 0 if it is not fit to be one. */
static double worth_as_start(const struct unit *unit, const struct candidate *candidate,
			     const struct selection *terms)
{
	const struct input_set *inputs = &terms->inputs->all;
	const struct candidate *base = unit_base(unit);
	double worth = compare(unit, candidate, base, inputs).mean;

	if (confirmed_saving(unit, candidate, base, inputs,
			     terms->cautious ? CAUTIOUS_SIGMAS : KEEP_SIGMAS) <=
	    overhead(unit) + (terms->cautious ? CAUTIOUS_GAIN * unit->share : 0))
		return 0;
	if ((terms->cautious || !unit->adapts) && harms_an_input(unit, candidate, inputs))
		return 0;
	/* Only the best was confirmed, so no other may count as faster. */
	if (unit->best) {
		double lead = saving_at_least(compare(unit, candidate, unit->best, inputs), 1);

		worth = MIN(worth, compare(unit, unit->best, base, inputs).mean + MIN(lead, 0));
	}
	if (!unit->adapts && candidate->recipe.profile != PROFILE_NONE)
		worth -= PROFILE_RISK * unit->share;
	return MAX(worth - overhead(unit), 0);
}

static double price_of(const struct chooser *chooser, const struct candidate *candidate)
{
	const struct unit *unit = chooser->unit;

	if (unit_entry(unit, candidate))
		return 0;
	return chooser->byte_price *
	       (candidate->bytes + (unit->lineup->len ? 0 : TRAMPOLINE_BYTES));
}

static bool available(const struct chooser *chooser, const struct candidate *candidate,
		      unsigned int isa)
{
	return candidate->recipe.start && !candidate->rejected && candidate->rounds->len &&
	       recipe_isa(chooser->terms->book, &candidate->recipe) <= isa;
}

/* Keeps the start that best repays its bytes, if it is needed with chance @weight. */
static struct candidate *keep_start(const struct chooser *chooser, unsigned int isa, double weight,
				    bool unprofiled)
{
	struct candidate *candidate, *best = NULL;
	double top = 0;

	for_each_item(candidate, chooser->unit->candidates) {
		double profit;

		if (!available(chooser, candidate, isa) ||
		    (unprofiled && candidate->recipe.profile != PROFILE_NONE))
			continue;
		profit = weight * worth_as_start(chooser->unit, candidate, chooser->terms) -
			 price_of(chooser, candidate);
		if (profit > top) {
			top = profit;
			best = candidate;
		}
	}
	if (best)
		unit_line_up(chooser->unit, best);
	return best;
}

static void keep_starts(const struct chooser *chooser)
{
	unsigned int isa = chooser->terms->book->isa;
	const struct candidate *start = keep_start(chooser, isa, 1, false);

	for (unsigned int level = SBO_NR_ISA_LEVELS; start && level--;) {
		if (!available(chooser, start, level))
			start = keep_start(
				chooser, level,
				level + 1 == isa ? NEXT_LEVEL_WEIGHT : LOWER_LEVEL_WEIGHT, false);
		chooser->unit->start[level] = start;
	}
}

/* What the candidate surely saves on a group over everything that is kept already. */
static double lead_on_group(const struct unit *unit, const struct candidate *candidate,
			    const struct input_set *group)
{
	double lead = confirmed_saving(unit, candidate, unit_base(unit), group, GROUP_SIGMAS);
	const struct entry *kept;

	for_each_item(kept, unit->lineup)
		lead = MIN(lead,
			   confirmed_saving(unit, candidate, kept->candidate, group, GROUP_SIGMAS));
	return lead;
}

static void keep_group_winner(const struct chooser *chooser, const struct input_set *group)
{
	double weight = (double)group->len / chooser->terms->inputs->all.len;
	struct candidate *candidate, *best = NULL;
	struct unit *unit = chooser->unit;
	double top = unit->lineup->len ? 0 : overhead(unit);

	for_each_item(candidate, unit->candidates) {
		double profit;

		if (!available(chooser, candidate, chooser->terms->book->isa))
			continue;
		profit = weight * lead_on_group(unit, candidate, group) -
			 price_of(chooser, candidate);
		if (profit > top) {
			top = profit;
			best = candidate;
		}
	}
	if (best)
		unit_line_up(unit, best);
}

static void choose(const struct chooser *chooser)
{
	const struct selection *terms = chooser->terms;
	struct unit *unit = chooser->unit;
	const struct candidate *start;

	unit_clear_lineup(unit);
	if (unit->alone)
		return;
	keep_starts(chooser);
	if (!unit->adapts || terms->cautious)
		return;
	for (unsigned int group = 0; group < terms->inputs->nr_groups; group++)
		keep_group_winner(chooser, &terms->inputs->groups[group]);
	start = unit->start[terms->book->isa];
	if (start && start->recipe.profile != PROFILE_NONE)
		keep_start(chooser, terms->book->isa, SAFETY_NET_WEIGHT, true);
}

static size_t choose_all(GPtrArray *units, const struct selection *terms, double byte_price)
{
	const struct entry *entry;
	struct unit *unit;
	size_t bytes = 0;

	for_each_item(unit, units) {
		choose(&(struct chooser){ unit, terms, byte_price });
		bytes += unit->lineup->len ? TRAMPOLINE_BYTES : 0;
		for_each_item(entry, unit->lineup)
			bytes += entry->candidate->bytes;
	}
	return bytes;
}

/* These cannot be measured here. They take the winner's profile, and start where they can run. */
static void add_unrunnable(struct unit *unit, const struct cookbook *book)
{
	const struct candidate *winner = unit->start[book->isa];

	for (unsigned int i = book->unrunnable->len; winner && i--;) {
		struct recipe recipe = { .start = book->unrunnable->pdata[i],
					 .profile = winner->recipe.profile };
		struct candidate *candidate = unit_candidate(unit, &recipe);

		unit_line_up(unit, candidate);
		for (unsigned int isa = recipe_isa(book, &recipe); isa < SBO_NR_ISA_LEVELS; isa++)
			unit->start[isa] = candidate;
	}
}

static void name_version(const struct unit *unit, struct entry *entry, const struct cookbook *book,
			 GHashTable *tweaked_names)
{
	struct recipe recipe = entry->candidate->recipe;
	g_autofree char *name = recipe_name(book, &recipe);

	if (recipe.tweaks && !g_hash_table_contains(tweaked_names, name)) {
		if (strlen(name) < SBO_NAME_SIZE &&
		    g_hash_table_size(tweaked_names) < MAX_TWEAKED_NAMES) {
			g_hash_table_add(tweaked_names, g_strdup(name));
		} else {
			g_autofree char *stem = NULL;

			recipe.tweaks = 0;
			stem = recipe_name(book, &recipe);
			g_free(name);
			name = g_strconcat(stem, SHARED_SUFFIX, NULL);
		}
	}
	g_strlcpy(entry->name, name, sizeof(entry->name));
	for (unsigned int number = 2; unit_entry_named(unit, entry->name) != entry; number++)
		g_snprintf(entry->name, sizeof(entry->name), "%.*s%u", SBO_NAME_SIZE - 3, name,
			   number);
}

static double speed_over_base(const struct unit *unit, const struct candidate *candidate,
			      const struct input_set *inputs)
{
	double time = unit->share - compare(unit, candidate, unit_base(unit), inputs).mean;

	return candidate->rounds->len && time > 0 ? unit->share / time : 0;
}

/* Growth may pass its aim as far as the bytes are worth more: twice as far for eight times. */
static double allowed_growth(double price)
{
	return MIN(GROWTH_AIM * cbrt(price / LOWEST_PRICE), GROWTH_LIMIT);
}

size_t select_versions(GPtrArray *units, const struct selection *terms)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	double text = MAX(terms->text_bytes, MIN_TEXT_BYTES);
	double price = LOWEST_PRICE;
	struct entry *entry;
	struct unit *unit;
	size_t bytes;

	while ((bytes = choose_all(units, terms, price / text)) > text * allowed_growth(price))
		price *= PRICE_STEP;

	for_each_item(unit, units) {
		add_unrunnable(unit, terms->book);
		for_each_item(entry, unit->lineup) {
			name_version(unit, entry, terms->book, names);
			entry->gain = speed_over_base(unit, entry->candidate, &terms->inputs->all);
		}
	}
	return bytes;
}

const char *reason_for_no_versions(const struct unit *unit, const struct selection *terms)
{
	const struct candidate *candidate;
	struct saving saving;

	if (unit->alone)
		return unit->alone;
	for_each_item(candidate, unit->candidates)
		if (candidate->recipe.start && !candidate->rejected &&
		    worth_as_start(unit, candidate, terms) > 0)
			return "its gain is too small for the code it would add";
	if (!unit->best)
		return unit_base(unit)->rounds->len ? "none of its versions could be used" :
						      "there was no time to try it; raise --budget";
	saving = compare(unit, unit->best, unit_base(unit), &terms->inputs->all);
	if (saving.mean > 0 && harms_an_input(unit, unit->best, &terms->inputs->all))
		return "its best version is slower on some input";
	return "no version is measurably faster";
}
