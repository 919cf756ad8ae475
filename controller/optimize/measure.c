// SPDX-License-Identifier: GPL-3.0-or-later
/* Samples a search build with each version pinned, and credits the time to candidates. */
#include <math.h>
#include <unistd.h>

#include "common/cli.h"
#include "common/symbols.h"
#include "runtime/sample_file.h"
#include "samples.h"
#include "session.h"
#include "tournament.h"

/* Room for samples: for this many times the plain build's CPU time, and a margin. */
#define CAPACITY_FACTOR 4
#define CAPACITY_MARGIN 4096
/* An input gets fewer repeats, rather than take more than this many times what was planned. */
#define OVERRUN_FACTOR 1.25
/* The relative noise of one run, where the versions could not run side by side. */
#define IN_TURN_ERROR 0.04

/**
 * struct meter - the state of one round. A pin is base, or else a place in the lineups.
 * @session: the search
 * @variants: one for each pin
 * @nr_pins: their number
 * @failed: for each pin, whether it has misbehaved
 * @modules: the binaries that ran
 * @input: the one in hand
 * @tallies: its samples; for each pin, a row as samples_read() fills it
 * @runs: how many runs each row holds
 * @error: the first that a callback met
 */
struct meter {
	struct session *session;
	struct variant variants[MAX_LINEUP + 1];
	unsigned int nr_pins;
	bool failed[MAX_LINEUP + 1];
	GHashTable *modules;
	unsigned int input;
	struct tally *tallies;
	unsigned int runs[MAX_LINEUP + 1];
	GError *error;
};

static unsigned int row_length(const struct meter *meter)
{
	return meter->session->units->len + 1;
}

static struct tally *row_of(const struct meter *meter, unsigned int pin)
{
	return &meter->tallies[pin * row_length(meter)];
}

static char *sample_path(const struct meter *meter, unsigned int serial)
{
	return g_strdup_printf("%s/%u.samples", meter->session->folder, serial);
}

static char **start_run(unsigned int pin G_GNUC_UNUSED, unsigned int serial, void *data)
{
	struct meter *meter = data;
	double cpu_ns = meter->session->baselines[meter->input].cpu_seconds * 1e9;
	g_autofree char *path = sample_path(meter, serial);
	char **env = g_new0(char *, 2);

	if (!meter->error &&
	    samples_create(path, meter->session->tick_only ? 0 : SAMPLE_INTERVAL_NS,
			   CAPACITY_FACTOR * cpu_ns / SAMPLE_INTERVAL_NS + CAPACITY_MARGIN,
			   &meter->error))
		env[0] = g_strconcat(SBO_SAMPLE_ENV "=", path, NULL);
	return env;
}

static void end_run(unsigned int pin, unsigned int serial,
		    const struct run_result *result G_GNUC_UNUSED, void *data)
{
	struct meter *meter = data;
	g_autofree char *path = sample_path(meter, serial);

	if (!meter->error)
		samples_read(path, meter->modules, row_of(meter, pin), row_length(meter),
			     &meter->error);
	meter->runs[pin]++;
	unlink(path);
}

/* A unit that has no version for a pin runs base. */
static struct candidate *pinned(const struct unit *unit, unsigned int pin)
{
	const struct entry *entry;

	if (!pin || pin > unit->lineup->len)
		return unit_base(unit);
	entry = unit->lineup->pdata[pin - 1];
	return entry->candidate;
}

static struct tally total_of(const struct meter *meter, unsigned int pin)
{
	struct tally total = {};

	for (unsigned int i = 0; i < row_length(meter); i++) {
		total.ns += row_of(meter, pin)[i].ns;
		total.squares += row_of(meter, pin)[i].squares;
	}
	return total;
}

static void observe(const struct meter *meter, unsigned int pin, double run_ns, double run_error)
{
	const struct session *session = meter->session;
	struct tally total = total_of(meter, pin);
	double runs = meter->runs[pin];

	for (unsigned int i = 0; total.ns && i < session->units->len; i++) {
		const struct unit *unit = session->units->pdata[i];
		struct tally tally = row_of(meter, pin)[i + 1];
		double fraction = tally.ns / total.ns;
		/* Binomial, with one sample more so that a unit that got none is not certain. */
		double squares = tally.squares * (1 - fraction) + pow(total.squares / total.ns, 2);
		struct observation seen = { .share = tally.ns / runs / run_ns, .effort = runs };

		seen.variance =
			squares / pow(runs * run_ns, 2) + pow(seen.share * run_error, 2) / runs;
		if (unit->lineup->len)
			candidate_observe(pinned(unit, pin), session->nr_rounds, meter->input,
					  session->training.inputs.all.len, seen);
	}
}

static struct timing *sample_input(struct meter *meter, unsigned int repeats, GError **error)
{
	struct costs *costs = &meter->session->costs;
	struct timing_request request = {
		.baseline = &meter->session->baselines[meter->input],
		.variants = meter->variants,
		.n_variants = meter->nr_pins,
		.rounds = repeats,
		.seconds = OVERRUN_FACTOR * repeats * meter->nr_pins *
			   schedule_sampled_run(costs, meter->input),
		.mode = TIMING_ONCE,
		.run_env = start_run,
		.run_done = end_run,
		.data = meter,
	};
	struct timing *timing;

	memset(meter->tallies, 0, meter->nr_pins * row_length(meter) * sizeof(*meter->tallies));
	memset(meter->runs, 0, sizeof(meter->runs));
	timing = timing_measure(&request, error);
	if (timing)
		costs->sampled[meter->input] = timing->elapsed / timing->rounds / meter->nr_pins;
	if (timing && meter->error) {
		g_propagate_error(error, g_steal_pointer(&meter->error));
		g_clear_pointer(&timing, timing_free);
	}
	return timing;
}

/* Sets @upset if a pin that went wrong does not without the sampler's signals. */
static bool try_unsampled(const struct meter *meter, const struct timing *timing, bool *upset,
			  GError **error)
{
	struct run_result result;
	unsigned int pin = 0;

	while (pin < meter->nr_pins &&
	       (timing->variants[pin].outcome == RUN_OK || meter->failed[pin]))
		pin++;
	if (pin == meter->nr_pins)
		return true;
	if (!run_variant(&meter->session->baselines[meter->input], &meter->variants[pin], &result,
			 error))
		return false;
	*upset = result.outcome == RUN_OK;
	run_result_clear(&result);
	return true;
}

static void take_results(struct meter *meter, struct timing *timing, GArray *failures)
{
	double run_ns = total_of(meter, 0).ns / meter->runs[0];

	for (unsigned int pin = 0; pin < meter->nr_pins; pin++) {
		struct variant_timing *outcome = &timing->variants[pin];

		if (meter->failed[pin])
			continue;
		meter->failed[pin] = outcome->outcome != RUN_OK;
		if (meter->failed[pin])
			failures_add(failures, meter->variants[pin].name, meter->input,
				     g_steal_pointer(&outcome->problem));
		else if (run_ns)
			observe(meter, pin, run_ns, timing->at_once ? 0 : IN_TURN_ERROR);
	}
}

static bool measure_input(struct meter *meter, unsigned int repeats, GArray *failures,
			  GError **error)
{
	struct timing *timing = sample_input(meter, repeats, error);
	bool upset = false;
	bool ok = timing && try_unsampled(meter, timing, &upset, error);

	if (ok && upset && !meter->session->tick_only) {
		meter->session->tick_only = true;
		ok = measure_input(meter, repeats, failures, error);
	} else if (ok && timing->variants[0].outcome != RUN_OK) {
		ok = set_error(error, "%s\n%s", timing->variants[0].problem,
			       upset ? "The profiler's signal, SIGURG, upsets the program. Make it "
				       "retry calls that fail with EINTR." :
				       BUILD_DEPENDENT_ADVICE);
	} else if (ok) {
		take_results(meter, timing, failures);
	}
	timing_free(timing);
	return ok;
}

/* Returns the candidate that a record's version was built from, or NULL for base. */
static struct candidate *built_from(const struct unit *unit, const struct sbo_record *record,
				    unsigned int version)
{
	const struct entry *entry =
		unit_entry_named(unit, sbo_record_string(record, record->versions[version].name));

	return entry ? entry->candidate : NULL;
}

static struct unit *unit_of(const struct session *session, const struct sbo_record *record)
{
	unsigned int position = record->plan_index;

	return position && position <= session->units->len ? session->units->pdata[position - 1] :
							     NULL;
}

/* Learns what the compiler made of the plan. */
static void size_versions(const struct session *session, const struct module *module)
{
	const GPtrArray *records = module->records->list;
	const struct sbo_record *record;

	for_each_item(record, records) {
		struct unit *unit = unit_of(session, record);

		if (!unit)
			continue;
		g_free(unit->name);
		unit->name = g_strdup(sbo_record_string(record, record->name));
		if (unit->lineup->len && record->nr_versions < 2)
			unit_leave_alone(unit, sbo_record_string(record, record->note));
	}
	for (unsigned int i = 0; i < module->symbols->len; i++) {
		const struct code_symbol *code =
			&g_array_index(module->symbols, struct code_symbol, i);
		const struct unit *unit = unit_of(session, records->pdata[code->record]);
		struct candidate *candidate = NULL;

		if (unit && code->version >= 0)
			candidate = built_from(unit, records->pdata[code->record], code->version);
		if (candidate)
			candidate->bytes += code->size;
	}
}

static void size_all(struct session *session, GHashTable *modules)
{
	const struct entry *entry;
	GHashTableIter iter;
	struct unit *unit;
	void *module;

	for_each_item(unit, session->units)
		for_each_item(entry, unit->lineup)
			entry->candidate->bytes = 0;
	g_hash_table_iter_init(&iter, modules);
	while (g_hash_table_iter_next(&iter, NULL, &module))
		size_versions(session, module);
	/* Where the compiler left a version out, it was base that ran. */
	for_each_item(unit, session->units)
		for_each_item(entry, unit->lineup)
			if (!entry->candidate->bytes &&
			    candidate_share(unit_base(unit), &session->training.inputs.all))
				unit_reject(unit, entry->candidate);
}

/* Growth is measured in the binaries that ran, and their counterparts in other builds. */
static void note_binaries(struct session *session, const struct saved_build *build,
			  GHashTable *modules)
{
	GHashTableIter iter;
	void *path;

	g_hash_table_iter_init(&iter, modules);
	while (g_hash_table_iter_next(&iter, &path, NULL)) {
		const struct saved_file *file = saved_build_find(build, path);

		if (file)
			g_hash_table_add(session->binaries, g_strdup(file->origin));
	}
}

bool measure_round(struct session *session, const struct saved_build *build, unsigned int width,
		   const unsigned int *repeats, GArray *failures, GError **error)
{
	g_autoptr(GHashTable) modules = modules_new();
	g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
	g_autofree struct tally *tallies =
		g_new(struct tally, (width + 1) * (session->units->len + 1));
	struct meter meter = { session, .nr_pins = width + 1, .modules = modules,
			       .tallies = tallies };
	const char *env[MAX_LINEUP + 1][2] = {};

	for (unsigned int pin = 0; pin <= width; pin++) {
		char *name = pin ? g_strdup_printf(TRIAL_NAME, pin) : g_strdup("base");
		char *setting = pin_setting(name);

		g_ptr_array_add(strings, name);
		g_ptr_array_add(strings, setting);
		env[pin][0] = setting;
		meter.variants[pin] = (struct variant){ name, build, env[pin] };
	}
	for (; meter.input < session->training.inputs.all.len; meter.input++) {
		if (repeats[meter.input] &&
		    !measure_input(&meter, repeats[meter.input], failures, error)) {
			g_clear_error(&meter.error);
			return false;
		}
	}
	size_all(session, modules);
	note_binaries(session, build, modules);
	return session_text_size(session, session->plain, &session->terms.text_bytes, error);
}
