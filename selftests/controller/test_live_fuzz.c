// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Seeded properties of what the live commands read, under the sanitizers.
 * FUZZ_SEED and FUZZ_ROUNDS choose another run, or a longer one.
 */
#include <string.h>
#include <unistd.h>

#include <kselftest.h>
#include <sbo/parse.h>

#include "common/files.h"
#include "live/attributes.h"
#include "live/fields.h"
#include "live/growth.h"
#include "live/report.h"
#include "live/rules.h"
#include "live/timeline.h"

#define pick(array) ((array)[below(G_N_ELEMENTS(array))])

static char *scratch;
static GString *sample_report, *sample_object;

static size_t below(size_t limit)
{
	return g_random_int_range(0, (int)limit);
}

static GString *load(const char *path)
{
	g_autofree char *contents = NULL;
	gsize length;

	if (!g_file_get_contents(path, &contents, &length, NULL))
		ksft_exit_fail_msg("cannot read %s\n", path);
	return g_string_new_len(contents, (gssize)length);
}

static const char *as_file(const GString *contents)
{
	FILE *file = fopen(scratch, "w");

	fwrite(contents->str, 1, contents->len, file);
	fclose(file);
	return scratch;
}

static void damage(char *bytes, size_t length)
{
	static const char edges[] = {
		0, 1, 8, ' ', '\n', '\033', '"', '9', '\x7f', '\x80', '\xff'
	};

	for (size_t left = 1 + below(3); left; left--)
		bytes[below(length)] = below(2) ? pick(edges) : (char)below(256);
}

/* Returns what @print makes of @facts. */
static char *printed(void (*print)(const json_t *facts, FILE *out), const json_t *facts)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	print(facts, out);
	fclose(out);
	return text;
}

/*
 * Each property returns whether its input was accepted, and ends the test if it does
 * not hold.
 */
#define expect(condition) \
	((condition) ? (void)0 : ksft_exit_fail_msg("line %d: %s\n", __LINE__, #condition))

static bool duration_is_exact(void)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	unsigned long long whole = g_random_int() >> below(32), thousandths = below(1000);
	size_t unit = 1 + below(3);
	g_autofree char *text = g_strdup_printf("%llu.%03llu%s", whole, thousandths, units[unit]);
	unsigned long long exact = whole * 1000 + thousandths;
	__u64 ns = 0;
	bool accepted = !sbo_parse_duration(text, &ns);

	while (--unit)
		exact *= 1000;
	expect(accepted == (exact >= SBO_MIN_PHASE_NS && exact <= SBO_MAX_PHASE_NS));
	expect(ns == (accepted ? exact : 0));
	return accepted;
}

static bool damaged_duration_is_well_formed(void)
{
	static const char *const texts[] = { "500us", "1.25ms", "86400s",
					     "18446744073709552616ns" };
	g_autofree char *text = g_strdup(pick(texts));
	__u64 ns;

	damage(text, strlen(text));
	if (sbo_parse_duration(text, &ns))
		return false;
	expect(g_regex_match_simple("^[0-9]*\\.?[0-9]*[num]?s\\z", text, G_REGEX_RAW, 0));
	expect(ns >= SBO_MIN_PHASE_NS && ns <= SBO_MAX_PHASE_NS);
	return true;
}

static GString *random_rules(void)
{
	static const char *const counters[] = { "faults", "cycles", "L2_RQSTS:MISS:c=1", "per" };
	GString *text = g_string_new("sbo-rules 1\n");

	for (size_t left = 1 + below(4); left; left--) {
		unsigned int leave = below(1000000), enter = leave + below(3);
		bool is_below = below(2);
		int exponent = (int)below(13) - 6;

		g_string_append_printf(text, "rule-%zu %s", left, pick(counters));
		if (below(2))
			g_string_append_printf(text, " per %s", pick(counters));
		g_string_append_printf(text, " %s %ue%d until %ue%d\n",
				       is_below ? "below" : "above", is_below ? leave : enter,
				       exponent, is_below ? enter : leave, exponent);
	}
	return text;
}

static json_t *through_netlink(const json_t *set)
{
	struct nl_msg *message = nlmsg_alloc();
	json_t *decoded;

	expect(attributes_encode(message, set));
	decoded = attributes_decode(nlmsg_data(nlmsg_hdr(message)),
				    nlmsg_datalen(nlmsg_hdr(message)));
	nlmsg_free(message);
	return decoded;
}

static bool rules_survive_a_round_trip(void)
{
	g_autoptr(GString) text = random_rules();
	g_autoptr(json_t) set = NULL, again = NULL, sent = NULL;
	g_autofree char *written = NULL, *rewritten = NULL;
	g_autoptr(GError) error = NULL;
	bool damaged = below(2);

	if (damaged)
		damage(text->str, text->len);
	set = rules_read(as_file(text), &error);
	if (!set) {
		expect(damaged && g_str_has_prefix(error->message, scratch));
		return false;
	}
	written = printed(rules_write, set);
	again = rules_read(as_file(g_string_assign(text, written)), NULL);
	expect(json_equal(set, again));
	sent = through_netlink(set);
	rewritten = printed(rules_write, sent);
	expect(!strcmp(written, rewritten));
	return true;
}

static json_t *odd_value(void)
{
	static const char *const values[] = {
		"null",
		"true",
		"-1",
		"0",
		"31",
		"32",
		"9223372036854775807",
		"-9223372036854775807",
		"1e308",
		"1e-308",
		"\"\"",
		"\"choice\"",
		"\"speed\"",
		"\"scenario\"",
		"[]",
		"{}",
		"[1, [], null]",
		"\"\\u001b[2J<script>%n\"",
	};

	return json_loads(pick(values), JSON_DECODE_ANY, NULL);
}

static void scramble(json_t *value, size_t odds)
{
	const char *key;
	json_t *member;
	size_t i;

	json_array_foreach(value, i, member)
		scramble(member, odds);
	json_object_foreach(value, key, member) {
		if (below(odds))
			scramble(member, odds);
		else
			json_object_set_new(value, key, odd_value());
	}
}

static bool report_stays_text(void)
{
	g_autoptr(json_t) odd = json_loads(sample_report->str, 0, NULL), report = NULL;
	g_autoptr(GString) page = g_string_new(NULL);
	g_autofree char *text = NULL;

	scramble(odd, 4 + below(30));
	json_dump_file(odd, scratch, 0);
	report = report_read(scratch, NULL);
	if (!report)
		return false;
	text = printed(report_print, report);
	timeline_append(page, report);
	expect(!strchr(text, '\033') && !strchr(page->str, '\033') &&
	       !strstr(page->str, "<script"));
	expect(!g_regex_match_simple("[\" LM-](nan|inf)[\" Lh]", page->str, 0, 0));
	return true;
}

static void expect_string(const struct sbo_record *record, uint32_t offset)
{
	expect(offset < record->size &&
	       memchr((const char *)record + offset, 0, record->size - offset));
}

static bool records_stay_in_bounds(void)
{
	g_autoptr(GString) object =
		g_string_new_len(sample_object->str, (gssize)sample_object->len);
	/* Half the damage goes near the records, which are a small part of the file. */
	char *near = memmem(object->str, object->len, "sharpen", sizeof("sharpen"));
	struct records *records;
	struct growth growth;

	if (below(2))
		damage(near - 256, 512);
	else
		damage(object->str, object->len);
	if (!below(20))
		g_string_truncate(object, below(object->len));
	records = records_read(as_file(object), NULL);
	if (!records)
		return false;
	for (guint i = 0; i < records->list->len; i++) {
		const struct sbo_record *record = records->list->pdata[i];

		expect_string(record, record->name);
		expect_string(record, record->symbol);
		expect_string(record, record->file);
		expect_string(record, record->note);
		for (uint32_t j = 0; j < record->nr_versions; j++) {
			expect_string(record, record->versions[j].name);
			expect_string(record, record->versions[j].recipe);
			expect_string(record, record->versions[j].scenarios);
			expect(record->versions[j].isa < SBO_NR_ISA_LEVELS);
		}
	}
	growth_measure(&growth, records);
	growth_free(&growth);
	records_free(records);
	return true;
}

/* A property that only ever saw one side of its reader has shown too little. */
static void check(const char *name, bool (*property)(void), unsigned long rounds)
{
	unsigned long accepted = 0;

	for (unsigned long i = 0; i < rounds; i++)
		accepted += property();
	ksft_print_msg("%lu of %lu accepted\n", accepted, rounds);
	ksft_test_result(accepted && accepted < rounds, "%s\n", name);
}

int main(void)
{
	unsigned long rounds = strtoul(g_getenv("FUZZ_ROUNDS") ?: "2000", NULL, 10);
	g_autofree char *report =
		g_build_filename(g_getenv("TOP"), "selftests/controller/data/report.json", NULL);
	static const char build[] =
		"\"$O/bin/sbo-cc\" -O2 -fmultiver_funcs=blur,sharpen,guarded -c -o \"$0\" "
		"\"$TOP/selftests/controller/data/inspected.c\"";

	g_random_set_seed(strtoul(g_getenv("FUZZ_SEED") ?: "1", NULL, 10));
	close(g_file_open_tmp("sbo-fuzz-XXXXXX", &scratch, NULL));
	sample_report = load(report);

	ksft_print_header();
	ksft_set_plan(5);
	check("durations are exact, and refused out of range", duration_is_exact, rounds);
	check("a damaged duration is refused or well formed", damaged_duration_is_well_formed,
	      rounds);
	check("rules survive a file and netlink, or are refused", rules_survive_a_round_trip,
	      rounds);
	check("a report of any shape stays text", report_stays_text, rounds);

	g_spawn_sync(NULL, (char *[]){ "/bin/sh", "-c", (char *)build, scratch, NULL }, NULL, 0,
		     NULL, NULL, NULL, NULL, NULL, NULL);
	sample_object = load(scratch);
	expect(memmem(sample_object->str, sample_object->len, SBO_RECORD_SECTION,
		      sizeof(SBO_RECORD_SECTION)));
	check("records from a damaged file stay in bounds", records_stay_in_bounds, rounds);
	unlink(scratch);
	ksft_finished();
}
