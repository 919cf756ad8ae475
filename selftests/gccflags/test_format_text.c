// SPDX-License-Identifier: GPL-3.0-or-later
/* Properties of the plan, preset and profile readers, on samples and on seeded damage to them. */
#include <ctype.h>

#include "kselftest_harness.h"

#include "format/plan.h"
#include "formats/fuzz.h"

#define ROUNDS 4000
#define MAX_TEXT 8192
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

FIXTURE(text)
{
	char sample[MAX_TEXT];
	char *meaning;
};

FIXTURE_VARIANT(text)
{
	enum format format;
	const char *name;
	const char *meaning; /* NULL for the sample itself, after its first line */
};

FIXTURE_VARIANT_ADD(text, plan){ PLAN, "sample.plan", NULL };
FIXTURE_VARIANT_ADD(text, profile){ PROFILE, "sample.profile", NULL };
FIXTURE_VARIANT_ADD(text, preset){
	PRESET, "sample.preset",
	"sbo-preset 1\nmachine x86_64\nflags -march=x86-64-v3\n"
	"flags -O3 -funroll-loops --param=max-unroll-times=4 -mtune=skylake -mno-fma\n"
	"search tweak 70\nrewrite disjoint\nrewrite scan\nspecialize\n"
};

FIXTURE_SETUP(text)
{
	FILE *file = fopen(sample_path(variant->name), "re");

	ASSERT_NE(NULL, file);
	self->sample[fread(self->sample, 1, MAX_TEXT - 1, file)] = '\0';
	fclose(file);
	ASSERT_STREQ("",
		     read_as(variant->format, sample_path(variant->name), &self->meaning) ?: "");
}

FIXTURE_TEARDOWN(text)
{
	free(self->meaning);
}

TEST_F(text, the_sample_means_what_it_says)
{
	EXPECT_STREQ(variant->meaning ?: strchr(self->sample, '\n') + 1, self->meaning);
}

/* Writes @sample as some editor or person might have. */
static size_t save_differently(const char *sample, char *text)
{
	static const char *const starts[] = { "", BYTE_ORDER_MARK, "\n", BYTE_ORDER_MARK "\r\n" };
	static const char *const ends[] = { "\n",      "\r\n",	   "\r",	"\r\r\n",
					    "\t \r\n", "\n\n\t\n", " # \"\r\n", "\n\f\n    " };
	static const char *const gaps[] = { " ", "\t", "   ", "\xc2\xa0" };
	bool in_quotes = false, in_keyword = true, shouts = !below(4);
	char *end = stpcpy(text, ANY_OF(starts));

	for (const char *c = sample; c[1] || below(2); c++) {
		in_quotes ^= *c == '"' && c[-1] != '\\';
		in_keyword = *c == '\n' || (in_keyword && *c != ' ');
		if (*c == '\n')
			end = stpcpy(end, ANY_OF(ends));
		else if (*c == ' ' && !in_quotes)
			end = stpcpy(end, ANY_OF(gaps));
		else
			*end++ = (char)(shouts && in_keyword ? toupper(*c) : *c);
		if (!c[1])
			break;
	}
	return end - text;
}

TEST_F(text, line_ends_marks_spacing_and_case_mean_nothing)
{
	for (int round = 0; round < ROUNDS / 10; round++) {
		char text[MAX_TEXT], *meaning;
		size_t size = save_differently(self->sample, text);

		ASSERT_STREQ("", read_as(variant->format, file_with(text, size), &meaning) ?: "");
		ASSERT_STREQ(self->meaning, meaning);
		free(meaning);
	}
}

static size_t line_start(const char *text, size_t at)
{
	while (at && text[at - 1] != '\n')
		at--;
	return at;
}

/* Replaces a piece of @text: with nothing, a byte, an awkward word or a line of @sample. */
static size_t damage(char *text, size_t size, const char *sample)
{
	static const char *const words[] = {
		"\"",
		"\\",
		"#",
		"\n",
		"\r",
		" ",
		" \"\"",
		" base",
		" gain",
		" profile",
		" 0",
		" -1",
		" 1e9",
		" .",
		" --param",
		" aarch64",
		"\033[",
		BYTE_ORDER_MARK,
		"%s%n",
		" 0.001",
		" 18446744073709551615",
		"99999999999999999999999999999999999",
	};
	size_t at = below(size + 1), cut = below(2) ? below(12) : 0, length = 0;
	char byte = (char)below(256);
	const char *piece = &byte;

	switch (below(5)) {
	case 0:
		length = 1;
		break;
	case 1:
		piece = ANY_OF(words);
		length = strlen(piece);
		break;
	case 2:
		piece = sample + line_start(sample, below(strlen(sample)));
		length = strcspn(piece, "\n") + 1;
		at = line_start(text, at);
		cut = 0;
		break;
	case 3:
		cut = below(4) ? cut : size;
		break;
	default:
		cut = at - line_start(text, at);
		at -= cut;
	}
	if (cut > size - at)
		cut = size - at;
	memmove(text + at + length, text + at + cut, size - at - cut);
	memcpy(text + at, piece, length);
	return size + length - cut;
}

static bool names_a_line_harmlessly(const char *error, const char *path)
{
	for (const char *c = error; *c; c++)
		if (iscntrl((unsigned char)*c))
			return false;
	return !strncmp(error, path, strlen(path)) &&
	       strtoul(error + strlen(path) + strlen(":"), NULL, 10) > 0;
}

TEST_F(text, damage_is_refused_by_line_or_reads_back_the_same)
{
	size_t heap = heap_in_use();
	int accepted = 0;

	for (int round = 0; round < ROUNDS; round++) {
		char text[MAX_TEXT], *error, *meaning, *again = NULL;
		size_t size = stpcpy(text, self->sample) - text;
		const char *path;

		for (size_t n = 1 + below(4); n--;)
			size = damage(text, size, self->sample);
		path = file_with(text, size);
		error = read_as(variant->format, path, &meaning);
		if (error) {
			ASSERT_TRUE(names_a_line_harmlessly(error, path))
			TH_LOG("%s", error);
		} else {
			accepted++;
			path = file_with(meaning, strlen(meaning));
			ASSERT_STREQ(meaning, read_as(variant->format, path, &again) ?: again);
		}
		free(error);
		free(meaning);
		free(again);
	}
	EXPECT_EQ(heap, heap_in_use());
	/* Both outcomes must have been tried in earnest. */
	EXPECT_GT(accepted, ROUNDS / 20);
	EXPECT_LT(accepted, ROUNDS - ROUNDS / 20);
}

TEST(any_file_name_survives_a_plan)
{
	static const char alphabet[] = "an \t\n\r\f\"\\#'$\xef\xbb\xbf\xc2\xa0\033";

	for (int round = 0; round < ROUNDS; round++) {
		char name[8] = "", text[MAX_TEXT];
		struct sbo_plan_function function = { .symbol = "f", .file = name, .alone = name };
		struct sbo_plan written = { .functions = { &function, 1 } }, plan;
		FILE *out = fmemopen(text, sizeof(text), "w");

		for (size_t n = below(sizeof(name)); n--;)
			name[n] = alphabet[below(sizeof(alphabet) - 1)];
		sbo_plan_write(&written, out);
		fclose(out);
		ASSERT_STREQ("", sbo_plan_read(&plan, file_with(text, strlen(text))) ?: "");
		ASSERT_STREQ(name, plan.functions.items[0].file);
		sbo_plan_free(&plan);
	}
}

TEST_HARNESS_MAIN
