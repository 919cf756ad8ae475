// SPDX-License-Identifier: MIT
/*
 * The incumbent runs untimed, and is watched for one burst now and then. Its running
 * time earns credit. Credit buys pairs of bursts, the incumbent's and a challenger's,
 * and is charged with the time that they lost. A change in the incumbent's speed or in
 * the scenario makes every version due for a trial, on borrowed credit.
 */
#include "adaptive.h"

enum stage {
	STAGE_NEW,
	STAGE_REST,
	STAGE_WATCH,
	STAGE_WARM_UP,
	STAGE_MEASURE
};

/* T1, unless it is set: it doubles above NOISY, and halves below QUIET. */
#define MIN_BURST_NS (32 * NS_PER_US)
#define FIRST_BURST_NS (64 * NS_PER_US)
#define MAX_BURST_NS (512 * NS_PER_US)
#define QUIET (24 * 24)
#define FIRST_NOISE (50 * 50)
#define NOISY (80 * 80)
/* Enough to see that a clear loser still is one. Now and then it gets time to warm up fully. */
#define GLANCE_NS (20 * NS_PER_US)
#define CLEAR_LOSS_PERMILLE 700
#define THOROUGH_EVERY 16
/* A burst that overruns by this much, at several times the usual cost, was probably preempted. */
#define OVERRUN_NS (300 * NS_PER_US)
/* A call this long needs no warm-up. */
#define LONG_CALL_NS (500 * NS_PER_US)

/* Timing a call this short costs more than any version could soon win back. */
#define TINY_CALL_NS (8 * SBO_TIMING_COST_NS)

/* Trials may lose one part in this many of the time: more while the winner keeps changing. */
#define MIN_PATIENCE 100
#define MIN_PATIENCE_LONG_CALLS 32
#define MAX_PATIENCE 800
#define CALM_PER_PATIENCE_NS (4 * NS_PER_MS)
#define MAX_CALM_NS (MAX_PATIENCE * CALM_PER_PATIENCE_NS)
#define CLEAR_GAIN_PERMILLE 1120

/* Versions that are due may borrow one part in this many of the function's age. */
#define LOAN_SHARE 512
#define SEARCH_LOAN_SHARE 32
/* Without training, a program's functions share this to find their first winners. */
#define SEARCH_GRANT_NS (4 * NS_PER_MS)
#define MAX_AGE_NS (4 * NS_PER_S)

/* What no clock shows: the library's own cold code, and refilling caches and predictors. */
#define WATCH_COST_NS 1500
#define PAIR_COST_NS 4000
#define MAX_REST_NS (400 * NS_PER_MS)

/* A change in the incumbent's cost is a lead this far beyond its usual jitter. */
#define CHANGE_LEAD 160
#define FIRST_JITTER 64
#define MAX_JITTER 128
/* With nothing to go by, a challenger is taken to be this fast. */
#define UNKNOWN_PERMILLE 700

/* Has the winner changed lately? */
static bool is_restless(const struct sbo_adaptive *state)
{
	return state->calm_ns < MAX_CALM_NS / 4;
}

static uint64_t burst_length(const struct sbo_adaptive *state, const struct sbo_view *view)
{
	bool glance = state->speed[state->challenger] < CLEAR_LOSS_PERMILLE && !state->pending &&
		      state->random >> 8 & (THOROUGH_EVERY - 1);

	if (view->settings->t1_ns)
		return view->settings->t1_ns;
	if (glance)
		return GLANCE_NS;
	return is_restless(state) ? MIN_BURST_NS : state->burst_ns;
}

static uint32_t patience(const struct sbo_adaptive *state)
{
	return greater(state->calm_ns / (uint32_t)CALM_PER_PATIENCE_NS,
		       state->call_ns < LONG_CALL_NS ? MIN_PATIENCE : MIN_PATIENCE_LONG_CALLS);
}

static void pick_challenger(struct sbo_adaptive *state, const struct sbo_view *view)
{
	uint32_t others = view->menu->usable & ~(1U << state->incumbent);
	uint32_t candidates;

	state->pending &= others;
	state->trial = (struct sbo_trial){};
	state->first_cost = 0;
	candidates = state->pending ?: others;
	if (candidates & 1U << state->rival &&
	    (state->pending || state->challenger != state->rival))
		state->challenger = state->rival;
	else if (state->pending)
		state->challenger = 31 - __builtin_clz(state->pending);
	else if (others)
		state->challenger = state->turn = sbo_next_version(others, state->turn);
}

static void try_all(struct sbo_adaptive *state, const struct sbo_view *view)
{
	state->pending = view->menu->usable;
	state->waited_ns = 0;
	pick_challenger(state, view);
}

static void crown(struct sbo_adaptive *state, unsigned int version, enum sbo_reason reason)
{
	unsigned int unit = state->speed[version];

	for (unsigned int i = 0; i < SBO_MAX_VERSIONS; i++)
		state->speed[i] = clamp(quotient(state->speed[i] * 1000, unit), 1, UINT16_MAX);
	if (version != state->incumbent &&
	    (unit >= CLEAR_GAIN_PERMILLE || state->rival == state->incumbent))
		state->rival = state->incumbent;
	state->incumbent = version;
	state->reason = reason;
	state->usual_cost = 0;
}

static void begin(struct sbo_adaptive *state, const struct sbo_view *view)
{
	const struct sbo_menu *menu = view->menu;
	const struct sbo_record *record = menu->record;
	bool trained = record->flags & SBO_RECORD_TRAINED;

	state->calm_ns = MAX_CALM_NS;
	state->burst_ns = FIRST_BURST_NS;
	state->noise = FIRST_NOISE;
	state->jitter = FIRST_JITTER;
	state->searching = !trained;
	state->incumbent = state->rival = trained ? menu->start : menu->prior;
	for (unsigned int i = 0; i < record->nr_versions; i++)
		state->speed[i] = record->versions[i].gain_permille ?:
					  (i == state->incumbent ? 1000 : UNKNOWN_PERMILLE);
	crown(state, state->incumbent, trained ? SBO_REASON_TRAINED : SBO_REASON_PRIOR);
	state->pending = trained ? 0 : menu->usable;
	state->scenarios = view->scenarios;
	pick_challenger(state, view);
}

static void inherit(struct sbo_adaptive *state, const struct sbo_view *view)
{
	crown(state, view->learned, SBO_REASON_INHERITED);
	state->searching = false;
	state->pending = 0;
	pick_challenger(state, view);
}

/* Files the incumbent under the scenarios that have ended, and looks up those that hold. */
static void change_scenarios(struct sbo_adaptive *state, const struct sbo_view *view)
{
	unsigned int winner = state->incumbent, scenarios = state->scenarios;
	bool settled = !state->pending && state->reason != SBO_REASON_BOUND;

	state->scenarios = view->scenarios;
	for (unsigned int i = 0; i < SBO_REMEMBERED_SCENARIOS; i++) {
		unsigned int older = state->winner[i], older_scenarios = state->winner_scenarios[i];

		state->winner[i] = settled ? winner : SBO_NO_VERSION;
		state->winner_scenarios[i] = scenarios;
		if (i == state->nr_winners) {
			state->nr_winners++;
			break;
		}
		winner = older;
		scenarios = older_scenarios;
		settled = true;
		if (scenarios == view->scenarios && winner != SBO_NO_VERSION) {
			crown(state, winner, SBO_REASON_REMEMBERED);
			state->pending = 0;
			pick_challenger(state, view);
			return;
		}
		if (scenarios == view->scenarios)
			break;
	}
	state->usual_cost = 0;
	try_all(state, view);
}

static void earn(struct sbo_adaptive *state, uint64_t time_ns)
{
	state->credit_ns += time_ns / patience(state);
	state->waited_ns += time_ns;
	state->age_ns = lesser(state->age_ns + time_ns, MAX_AGE_NS);
	state->calm_ns = lesser(state->calm_ns + time_ns, MAX_CALM_NS);
}

/* One stray burst may have been preempted. Two in a row mean that something has changed. */
static void watch(struct sbo_adaptive *state, const struct sbo_view *view)
{
	uint64_t cost = sbo_burst_cost(&view->burst);
	unsigned int limit = CHANGE_LEAD + 3 * state->jitter;
	unsigned int stray = __builtin_abs(sbo_lead(cost, state->usual_cost));

	state->jitter = (15 * state->jitter + lesser(stray, limit)) / 16;
	if (stray <= limit) {
		state->usual_cost = (7 * state->usual_cost + cost) / 8;
		state->strayed = false;
	} else if (!state->strayed) {
		state->strayed = true;
	} else {
		state->usual_cost = cost;
		state->strayed = false;
		if (!state->searching && !view->settings->t2_ns)
			try_all(state, view);
	}
}

/* What a pair loses against running the incumbent, if the challenger has this speed. */
static int64_t pair_loss(const struct sbo_adaptive *state, const struct sbo_view *view,
			 unsigned int permille)
{
	uint64_t length = burst_length(state, view), call_ns = state->call_ns;
	uint64_t slowed_call_ns = quotient(call_ns * 1000, permille);
	uint64_t busy_ns = greater(length, slowed_call_ns);
	uint64_t calls = quotient(3 * length, call_ns + SBO_TIMING_COST_NS);

	if (call_ns < LONG_CALL_NS)
		busy_ns += greater(length / 2, slowed_call_ns);
	return busy_ns * (excess(1000, permille) + 32) / 1024 + calls * SBO_TIMING_COST_NS +
	       PAIR_COST_NS;
}

static void tune_burst(struct sbo_adaptive *state)
{
	if (state->trial.pairs < 3 || is_restless(state))
		return;
	state->noise = (state->noise + sbo_trial_variance(&state->trial, state->noise)) / 2;
	if (state->noise > NOISY && state->burst_ns < MAX_BURST_NS)
		state->burst_ns *= 2;
	else if (state->noise < QUIET && state->burst_ns > MIN_BURST_NS)
		state->burst_ns /= 2;
	state->noise = greater(state->noise, QUIET / 4);
}

static enum sbo_verdict verdict(const struct sbo_adaptive *state)
{
	/* Watching shows how noisy the calls are long before many trials have. */
	unsigned int jitter = lesser(state->jitter, MAX_JITTER);
	struct sbo_trial_terms terms = {
		.noise = greater(state->noise, 3 * jitter * jitter),
		/* A close match must not keep the rival waiting while the winner changes often. */
		.max_pairs = is_restless(state) ? 4 : 32,
		.even = state->searching,
		.dear = state->call_ns >= LONG_CALL_NS,
	};

	return sbo_trial_verdict(&state->trial, terms);
}

static void end_trial(struct sbo_adaptive *state, const struct sbo_view *view, bool won)
{
	unsigned int challenger = state->challenger;

	tune_burst(state);
	state->pending &= ~(1U << challenger);
	if (won) {
		/* A clear gain has paid for its trials, and makes the next change likelier. */
		if (state->speed[challenger] >= CLEAR_GAIN_PERMILLE && !state->searching) {
			state->calm_ns /= 32;
			state->credit_ns = 0;
			if (!view->settings->t2_ns)
				state->pending = 0;
		}
		crown(state, challenger, SBO_REASON_FASTER);
		state->challenger = state->rival;
	}
	pick_challenger(state, view);
	if (state->searching && !state->pending) {
		state->searching = false;
		state->credit_ns = 0;
	}
}

static void end_pair(struct sbo_adaptive *state, const struct sbo_view *view, int lead)
{
	uint16_t *speed = &state->speed[state->challenger];
	/* Preemption passes for slowness, so a slowdown is believed only step by step. */
	unsigned int slowest = lesser(*speed, 1000) / 4;
	enum sbo_verdict outcome;

	state->credit_ns -= pair_loss(state, view, greater(sbo_lead_to_permille(lead), slowest));
	state->first_cost = 0;
	state->tried |= 1U << state->challenger | 1U << state->incumbent;
	sbo_trial_add(&state->trial, lead);
	*speed = greater(sbo_lead_to_permille(state->trial.whole_sum / (state->trial.pairs ?: 1)),
			 slowest);
	outcome = verdict(state);
	if (outcome >= SBO_VERDICT_LOST)
		end_trial(state, view, outcome == SBO_VERDICT_WON);
}

static void measure(struct sbo_adaptive *state, const struct sbo_view *view, unsigned int version)
{
	uint64_t cost = sbo_burst_cost(&view->burst);
	int lead = sbo_lead(cost, state->first_cost);

	if (!state->first_cost)
		state->first_cost = cost;
	else
		end_pair(state, view, version == state->challenger ? lead : -lead);
}

static void digest(struct sbo_adaptive *state, const struct sbo_view *view, unsigned int version)
{
	const struct sbo_burst *burst = &view->burst;

	if (state->stage == STAGE_REST) {
		earn(state, lesser(burst->calls * state->call_ns, burst->time_ns));
		return;
	}
	earn(state, burst->time_ns);
	if (version == state->incumbent) {
		uint64_t call_ns = lesser(burst->time_ns / burst->calls, UINT32_MAX);

		/* Quick to fall and slow to rise, since preemption only ever adds. */
		state->call_ns = lesser(call_ns, state->call_ns ? 2ULL * state->call_ns : call_ns);
	}
	if (version == state->incumbent && !state->usual_cost)
		state->usual_cost = sbo_burst_cost(burst);
	if (state->stage == STAGE_WATCH)
		watch(state, view);
	else if (state->stage == STAGE_MEASURE)
		measure(state, view, version);
}

static bool can_afford_pair(struct sbo_adaptive *state, const struct sbo_view *view)
{
	const struct sbo_record_version *versions = view->menu->record->versions;
	bool tiny = state->call_ns < TINY_CALL_NS;
	int64_t funds_ns = state->credit_ns;

	if (view->settings->t2_ns) {
		if (!state->pending && state->waited_ns >= view->settings->t2_ns)
			try_all(state, view);
		if (state->pending)
			state->waited_ns = 0;
		return state->pending;
	}
	if (!tiny && verdict(state) == SBO_VERDICT_PROMISING)
		return true;
	if (!tiny && state->searching && !(state->tried & 1U << state->challenger) &&
	    versions[state->challenger].isa >= versions[state->incumbent].isa)
		return true;
	if (state->searching)
		funds_ns += quotient(SEARCH_GRANT_NS, view->nr_functions);
	if (state->searching && !tiny)
		funds_ns += state->age_ns / SEARCH_LOAN_SHARE;
	else if (state->pending)
		funds_ns += state->age_ns / LOAN_SHARE;
	/* The estimate of the challenger's speed may be stale, so allow for an eighth less. */
	return funds_ns >= pair_loss(state, view, state->speed[state->challenger] * 7 / 8);
}

static void order_burst(struct sbo_adaptive *state, const struct sbo_view *view,
			struct sbo_order *order, enum stage stage)
{
	state->stage = stage;
	order->timed = true;
	order->duration_ns = burst_length(state, view) >> (stage == STAGE_WARM_UP);
	order->phase = order->version == state->incumbent ? SBO_PHASE_ID_BASE : SBO_PHASE_ID_TRIAL;
}

/* Long enough that watching costs half of what trials may. */
static void order_rest(struct sbo_adaptive *state, const struct sbo_view *view,
		       struct sbo_order *order)
{
	uint64_t calls = quotient(burst_length(state, view), state->call_ns + SBO_TIMING_COST_NS);
	uint64_t rest_ns = (calls * SBO_TIMING_COST_NS + WATCH_COST_NS) * 2 * patience(state);

	if (view->settings->t2_ns)
		rest_ns = lesser(rest_ns, excess(view->settings->t2_ns, state->waited_ns));
	calls = quotient(rest_ns, state->call_ns);
	if (!calls || state->stage == STAGE_REST || state->strayed) {
		order_burst(state, view, order, STAGE_WATCH);
	} else {
		state->stage = STAGE_REST;
		order->calls = lesser(calls, SBO_ANY_CALLS - 1);
		/* In case calls become much longer. */
		order->duration_ns = lesser(32 * rest_ns, greater(2 * rest_ns, MAX_REST_NS));
	}
	order->phase = SBO_PHASE_ID_ACTION;
}

static void order_next(struct sbo_adaptive *state, const struct sbo_view *view,
		       struct sbo_order *order, unsigned int last)
{
	if (state->stage == STAGE_WARM_UP) {
		order->version = last;
	} else if (state->first_cost) {
		order->version = last == state->incumbent ? state->challenger : state->incumbent;
	} else if (state->stage != STAGE_REST && !state->strayed && can_afford_pair(state, view)) {
		/* A fixed order could fall in step with a pattern in the calls. */
		state->random = state->random * 1664525 + 1013904223;
		order->version = state->random >> 31 ? state->challenger : state->incumbent;
	} else {
		order_rest(state, view, order);
		return;
	}
	order_burst(state, view, order,
		    order->version != last && state->call_ns < LONG_CALL_NS ? STAGE_WARM_UP :
									      STAGE_MEASURE);
}

/* Returns false if the order has to be repeated, which happens once at most. */
static bool take_burst(struct sbo_adaptive *state, const struct sbo_view *view,
		       const struct sbo_order *order)
{
	state->repeated = !state->repeated && order->timed && state->usual_cost &&
			  view->burst.time_ns > order->duration_ns + OVERRUN_NS &&
			  sbo_burst_cost(&view->burst) > 4 * state->usual_cost;
	if (!state->repeated)
		digest(state, view, order->version);
	return !state->repeated;
}

void sbo_adaptive_step(struct sbo_adaptive *state, const struct sbo_view *view,
		       struct sbo_order *order)
{
	unsigned int last = order->version, start = view->menu->start;
	bool first = state->stage == STAGE_NEW;
	bool interrupted = first || !view->burst.calls;

	if (first)
		begin(state, view);
	if (view->learned != SBO_NO_VERSION) {
		inherit(state, view);
		interrupted = true;
	}
	if (view->rules_changed) {
		state->nr_winners = 0;
		state->scenarios = 0;
	}
	if (view->scenarios != state->scenarios) {
		change_scenarios(state, view);
		interrupted = true;
	}
	if (view->bound != SBO_NO_VERSION)
		crown(state, view->bound, SBO_REASON_BOUND);
	else if (state->reason == SBO_REASON_BOUND)
		state->reason = SBO_REASON_PRIOR;
	else if (!interrupted && !take_burst(state, view, order))
		return;

	sbo_order_steady(order, state->incumbent, state->reason);
	if (state->reason == SBO_REASON_BOUND || view->menu->usable == 1) {
		state->stage = STAGE_REST;
		return;
	}
	order->proven = !state->searching && state->tried;
	if (first && state->searching && start != state->incumbent) {
		/* The first call has to run this version, so let it be half of its trial. */
		order->version = order->choice = state->challenger = start;
		order_burst(state, view, order, STAGE_MEASURE);
	} else if (interrupted) {
		state->first_cost = 0;
		order_burst(state, view, order, STAGE_WATCH);
	} else {
		order_next(state, view, order, last);
	}
}
