// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Random logs, spelled in random ways, against the paper's formulas written out plainly; and
 * damaged logs, which must be read or refused by line. FUZZ_SEED and FUZZ_ROUNDS vary them.
 */

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "aestimo/metrics.h"
#include "kselftest.h"

#define NR_LOGS 6
#define NR_CHOICES 150
#define PICK(...)                                                      \
	({                                                             \
		static const char *const options[] = { __VA_ARGS__ };  \
		options[g_random_int_range(0, G_N_ELEMENTS(options))]; \
	})

enum answer {
	ABSENT,
	NO,
	YES
};

/* The last log is the static one. */
struct sample {
	enum answer answers[NR_LOGS + 1][NR_CHOICES];
};

static GString *spell(const enum answer *answers)
{
	GString *text = g_string_new(PICK("", "\xef\xbb\xbf"));
	int start = g_random_int_range(0, NR_CHOICES);

	/* Going past the end repeats some lines. */
	for (int i = start; i < start + NR_CHOICES + 5; i++) {
		int choice = i % NR_CHOICES;

		if (answers[choice] != ABSENT)
			g_string_append_printf(text, "%smain.f%d%s%s%s", PICK("", " ", "\t", "\n"),
					       choice, PICK(" ", "\t", "  \t "),
					       answers[choice] == YES ? PICK("yes", "YES", "yEs") :
									PICK("no", "No"),
					       PICK("\n", "\r\n", " \r\n", " # note\n"));
	}
	return text;
}

static bool read_text(struct decision_log *log, const GString *text, struct choices *choices,
		      GError **error)
{
	int fd = memfd_create("log", 0);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
	bool ok;

	if (write(fd, text->str, text->len) != (ssize_t)text->len)
		ksft_exit_fail_msg("cannot write a log\n");
	ok = log_read(log, path, choices, error);
	close(fd);
	return ok;
}

static bool log_is_right(const struct sample *sample, const struct metrics *metrics, int log)
{
	double differences[NR_LOGS + 1] = {}, product = 0, total = 0;

	for (int choice = 0; choice < NR_CHOICES; choice++) {
		bool own = sample->answers[log][choice] == YES;

		for (int other = 0; other <= NR_LOGS; other++) {
			bool yes = sample->answers[other][choice] == YES;

			differences[other] += own != yes;
			product += own && yes;
			total += yes;
		}
	}
	for (int other = 0; other < NR_LOGS; other++)
		if (metrics->difference[log * NR_LOGS + other] != differences[other])
			return false;
	return metrics->logs[log].to_static == differences[NR_LOGS] &&
	       fabs(metrics->logs[log].alignment * total - 100 * product) < 1e-6;
}

static bool consensus_is_right(const struct sample *sample, int nr_logs, struct consensus found)
{
	struct consensus expected = {};

	for (int choice = 0; choice < NR_CHOICES; choice++) {
		int yeses = 0, met = 0;

		for (int log = 0; log <= NR_LOGS; log++) {
			met += sample->answers[log][choice] != ABSENT;
			yeses += log < nr_logs && sample->answers[log][choice] == YES;
		}
		expected.yes += yeses == nr_logs;
		expected.no += met && !yeses;
		expected.none += yeses && yeses < nr_logs;
	}
	return found.yes == expected.yes && found.no == expected.no && found.none == expected.none;
}

static bool metrics_are_right(void)
{
	struct decision_log logs[NR_LOGS + 1] = {};
	double bias = g_random_double();
	struct comparison comparison;
	struct choices choices;
	struct sample sample;
	bool ok = true;

	choices_init(&choices);
	for (int log = 0; log <= NR_LOGS; log++) {
		g_autoptr(GString) text = NULL;

		for (int choice = 0; choice < NR_CHOICES; choice++)
			sample.answers[log][choice] =
				g_random_double() < bias ? YES : g_random_int_range(ABSENT, YES);
		text = spell(sample.answers[log]);
		ok &= read_text(&logs[log], text, &choices, NULL);
	}
	comparison_init(&comparison, logs, NR_LOGS, &logs[NR_LOGS], NAN);
	ok &= consensus_is_right(&sample, NR_LOGS, comparison.all->fdo) &&
	      consensus_is_right(&sample, NR_LOGS + 1, comparison.all->full);
	for (int log = 0; log < NR_LOGS; log++)
		ok &= log_is_right(&sample, comparison.all, log);
	comparison_clear(&comparison);
	for (int log = 0; log <= NR_LOGS; log++)
		log_clear(&logs[log]);
	choices_clear(&choices);
	return ok;
}

static bool damage_is_handled(void)
{
	enum answer answers[NR_CHOICES];
	g_autoptr(GError) error = NULL;
	g_autoptr(GString) text = NULL;
	struct decision_log log = {};
	struct choices choices;
	bool ok;

	for (int choice = 0; choice < NR_CHOICES; choice++)
		answers[choice] = g_random_int_range(NO, YES + 1);
	text = spell(answers);
	for (int edits = g_random_int_range(1, 4); edits; edits--) {
		int at = g_random_int_range(0, (int)text->len);

		if (g_random_boolean())
			text->str[at] = (char)g_random_int();
		else
			g_string_insert(text, at,
					PICK("\"", "\\", "\"\"", "\r", " no", "%n", "\033"));
	}
	choices_init(&choices);
	ok = read_text(&log, text, &choices, &error) ||
	     g_regex_match_simple("^/proc/self/fd/\\d+:[1-9]\\d*: [^\\x01-\\x1f]+$", error->message,
				  G_REGEX_RAW, 0);
	log_clear(&log);
	choices_clear(&choices);
	return ok;
}

static void fuzz(bool (*round)(void), const char *claim)
{
	guint64 seed = g_ascii_strtoull(g_getenv("FUZZ_SEED") ?: "1", NULL, 10);
	guint64 rounds = g_ascii_strtoull(g_getenv("FUZZ_ROUNDS") ?: "500", NULL, 10), done = 0;

	g_random_set_seed(seed);
	while (done < rounds && round())
		done++;
	ksft_test_result(done == rounds, "%s (%d rounds passed)\n", claim, (int)done);
}

int main(void)
{
	ksft_print_header();
	ksft_set_plan(2);
	fuzz(metrics_are_right, "the metrics follow the paper's formulas");
	fuzz(damage_is_handled, "a damaged log is read, or refused with its line");
	ksft_finished();
}
