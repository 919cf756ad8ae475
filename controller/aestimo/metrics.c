// SPDX-License-Identifier: GPL-3.0-or-later

#include <math.h>

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "common/cli.h"
#include "common/grouping.h"
#include "metrics.h"

/* The logs seen so far, taken together. */
struct tally {
	struct decisions met;
	struct decisions any_yes;
	struct decisions all_yes;
	bool started;
};

static void tally_add(struct tally *tally, const struct decision_log *log)
{
	decisions_unite(&tally->met, &log->met);
	decisions_unite(&tally->any_yes, &log->yes);
	if (tally->started)
		decisions_intersect(&tally->all_yes, &log->yes);
	else
		decisions_unite(&tally->all_yes, &log->yes);
	tally->started = true;
}

static struct consensus tally_consensus(const struct tally *tally, size_t nr_choices)
{
	size_t any = decisions_count(&tally->any_yes), all = decisions_count(&tally->all_yes);

	return (struct consensus){ .yes = all, .no = nr_choices - any, .none = any - all };
}

static void find_consensus(struct metrics *metrics)
{
	struct tally tally = {};

	if (metrics->static_log)
		decisions_unite(&tally.met, &metrics->static_log->met);
	for (unsigned int i = 0; i < metrics->nr_logs; i++)
		tally_add(&tally, metrics->logs[i].log);
	metrics->nr_choices = decisions_count(&tally.met);
	metrics->fdo = tally_consensus(&tally, metrics->nr_choices);
	if (metrics->static_log)
		tally_add(&tally, metrics->static_log);
	metrics->full = tally_consensus(&tally, metrics->nr_choices);
	decisions_clear(&tally.met);
	decisions_clear(&tally.any_yes);
	decisions_clear(&tally.all_yes);
}

static void summarise_differences(struct metrics *metrics, size_t index)
{
	struct log_metrics *log = &metrics->logs[index];
	g_autofree double *others = g_new(double, metrics->nr_logs);
	size_t count = 0;

	for (size_t i = 0; i < metrics->nr_logs; i++)
		if (i != index)
			others[count++] = metrics->difference[index * metrics->nr_logs + i];
	log->mean = count ? gsl_stats_mean(others, 1, count) : NAN;
	log->maximum = count ? gsl_stats_max(others, 1, count) : NAN;
	log->deviation = count > 1 ? gsl_stats_sd(others, 1, count) : NAN;
	log->to_static = NAN;
	if (metrics->static_log)
		log->to_static =
			(double)decisions_difference(&log->log->yes, &metrics->static_log->yes);
}

/*
 * Alignment is T.v over the sum of T, where T is the sum of all vectors. Two vectors of bits have
 * v.w = (|v| + |w| - difference) / 2, so T.v follows from the sum of v's differences.
 */
static double alignment(const struct decision_log *log, double differences, double nr_vectors,
			double total)
{
	double own = (double)decisions_count(&log->yes);

	return total > 0 ? 100 * (nr_vectors * own + total - differences) / 2 / total : 0;
}

static void find_alignments(struct metrics *metrics)
{
	const struct decision_log *static_log = metrics->static_log;
	double total = static_log ? (double)decisions_count(&static_log->yes) : 0;
	double nr_vectors = metrics->nr_logs + !!static_log, from_static = 0;

	for (size_t i = 0; i < metrics->nr_logs; i++)
		total += (double)decisions_count(&metrics->logs[i].log->yes);
	for (size_t i = 0; i < metrics->nr_logs; i++) {
		struct log_metrics *log = &metrics->logs[i];
		double differences = static_log ? log->to_static : 0;

		from_static += differences;
		for (size_t j = 0; j < metrics->nr_logs; j++)
			differences += metrics->difference[i * metrics->nr_logs + j];
		log->alignment = alignment(log->log, differences, nr_vectors, total);
	}
	metrics->static_alignment =
		static_log ? alignment(static_log, from_static, nr_vectors, total) : NAN;
}

static struct metrics *metrics_new(unsigned int room, const struct decision_log *static_log)
{
	struct metrics *metrics = g_malloc0(sizeof(*metrics) + room * sizeof(metrics->logs[0]));

	metrics->static_log = static_log;
	return metrics;
}

static void metrics_compute(struct metrics *metrics)
{
	size_t n = metrics->nr_logs;

	metrics->difference = g_new0(double, n *n);
	for (size_t i = 0; i < n; i++) {
		for (size_t j = 0; j < i; j++) {
			metrics->difference[i * n + j] = (double)decisions_difference(
				&metrics->logs[i].log->yes, &metrics->logs[j].log->yes);
			metrics->difference[j * n + i] = metrics->difference[i * n + j];
		}
	}
	for (size_t i = 0; i < n; i++)
		summarise_differences(metrics, i);
	find_alignments(metrics);
	find_consensus(metrics);
}

static void metrics_free(struct metrics *metrics)
{
	if (metrics)
		g_free(metrics->difference);
	g_free(metrics);
}

static double widest_gap(const struct metrics *metrics)
{
	g_autofree double *sorted = g_new(double, metrics->nr_logs);
	double widest = 0, middle = NAN;

	for (unsigned int i = 0; i < metrics->nr_logs; i++)
		sorted[i] = metrics->logs[i].alignment;
	gsl_sort(sorted, 1, metrics->nr_logs);
	for (unsigned int i = 1; i < metrics->nr_logs; i++) {
		if (sorted[i] - sorted[i - 1] > widest) {
			widest = sorted[i] - sorted[i - 1];
			middle = sorted[i] - widest / 2;
		}
	}
	return middle;
}

static void cut_in_two(struct comparison *comparison)
{
	const struct metrics *all = comparison->all;

	comparison->low = metrics_new(all->nr_logs, all->static_log);
	comparison->high = metrics_new(all->nr_logs, all->static_log);
	for (unsigned int i = 0; i < all->nr_logs; i++) {
		struct metrics *side = all->logs[i].alignment > comparison->cut ? comparison->high :
										  comparison->low;

		side->logs[side->nr_logs++].log = all->logs[i].log;
	}
	metrics_compute(comparison->low);
	metrics_compute(comparison->high);
}

void comparison_init(struct comparison *comparison, const struct decision_log *logs,
		     unsigned int nr_logs, const struct decision_log *static_log, double cut)
{
	g_autofree struct decisions *vectors = g_new(struct decisions, nr_logs);

	*comparison = (struct comparison){
		.all = metrics_new(nr_logs, static_log),
		.group_of = g_new(unsigned int, nr_logs),
	};
	comparison->all->nr_logs = nr_logs;
	for (unsigned int i = 0; i < nr_logs; i++) {
		comparison->all->logs[i].log = &logs[i];
		vectors[i] = logs[i].yes;
	}
	metrics_compute(comparison->all);
	comparison->cut = isnan(cut) ? widest_gap(comparison->all) : cut;
	if (!isnan(comparison->cut))
		cut_in_two(comparison);
	comparison->nr_groups =
		group_inputs(vectors, nr_logs, nr_logs, GROUPING_ALIKE, comparison->group_of);
}

void comparison_clear(struct comparison *comparison)
{
	metrics_free(comparison->all);
	metrics_free(comparison->low);
	metrics_free(comparison->high);
	g_free(comparison->group_of);
}

bool parse_cut(const char *text, double *cut, GError **error)
{
	char *end;

	*cut = NAN;
	if (!text)
		return true;
	*cut = g_ascii_strtod(text, &end);
	if (end == text || (*end && !g_str_equal(end, "%")) || !(*cut >= 0 && *cut <= 100))
		return set_error(error, "--cut takes a percentage from 0 to 100, not '%s'", text);
	return true;
}
