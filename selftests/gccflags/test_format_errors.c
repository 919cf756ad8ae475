// SPDX-License-Identifier: GPL-3.0-or-later
/* What the plan, preset and profile readers say about mistakes, and about their limits. */
#include "kselftest_harness.h"

#include "format/plan.h"
#include "formats/fuzz.h"

#define FUNCTION "sbo-plan 1\nmachine x86_64\nfunction f\n"
#define GROUP "sbo-profile 1\ngroup all\n"

static const struct mistake {
	enum format format;
	const char *text;
	const char *message;
} mistakes[] = {
	{ PLAN, "", ":1: the file must start with 'sbo-plan 1'" },
	{ PLAN, "sbo-profile 1\n", ":1: the file must start with 'sbo-plan 1'" },
	{ PLAN, "sbo-plan 2\n", ":1: this SBO reads formats 1 to 1, not 2" },
	{ PLAN, "sbo-plan 1\r\n\r\n<<<<<<< HEAD\r\n", ":3: unknown keyword '<<<<<<<'" },
	{ PLAN, "sbo-plan 1\nmachine vax\n", ":2: unknown machine 'vax'" },
	{ PLAN, FUNCTION, ":3: give 'f' either" },
	{ PLAN, FUNCTION "version v3\nalone why\n", ":3: give 'f' either" },
	{ PLAN, FUNCTION "file \"a.c\n", ":4: a quote is not closed" },
	{ PLAN, FUNCTION "file a b.c\n", ":4: expected 'file PATH'" },
	{ PLAN, FUNCTION "share 12,5\n", ":4: '12,5' is not a number" },
	{ PLAN, FUNCTION "share 101\n", ":4: '101' is not a number from 0 to 100" },
	{ PLAN, FUNCTION "version v3,v4\n", ":4: 'v3,v4' is not a name" },
	{ PLAN, FUNCTION "version v3 gain\n", ":4: expected 'version NAME" },
	{ PLAN, FUNCTION "version x profile a profile b\n", ":4: expected 'version NAME" },
	{ PLAN, FUNCTION "version v3\nversion v3\n", ":5: the function already has" },
	{ PLAN, FUNCTION "version x profile all\n", ":4: 'profile' needs a 'profiles' line" },
	{ PLAN, FUNCTION "version v3\nstart v3 v4\n", ":5: no version 'v4'" },
	{ PLAN, FUNCTION "version v3\nstart v9 v3\n", ":5: unknown level 'v9'" },
	{ PRESET, "flags -O3\n", ":1: the file must start with 'sbo-preset 1'" },
	{ PRESET, "sbo-preset 1\nflags -march=native\n",
	  ":2: a preset cannot use '-march=native'" },
	{ PRESET, "sbo-preset 1\nflags -DNDEBUG\n", ":2: a preset takes -O, -f, -m and --param" },
	{ PRESET, "sbo-preset 1\nsearch tweak -1\n", ":2: '-1' is not a whole number" },
	{ PRESET, "sbo-preset 1\nrewrite pack unroll\n", ":2: there is no rewrite 'unroll'" },
	{ PRESET, "sbo-preset 1\nrewrite\n", ":2: expected 'rewrite NAME...'" },
	{ PROFILE, "sbo-profile 1\nfunction f 1\n", ":2: 'function' does not belong here" },
	{ PROFILE, GROUP "function f 4294967296\n", ":3: '4294967296' is not a whole number" },
	{ PROFILE, GROUP "function f 1\n", ":3: 'f' has no counts" },
	{ PROFILE, GROUP "function f 1\nfunction g 1\ncounts 1\n", ":4: 'f' has no counts" },
	{ PROFILE, GROUP "group all\n", ":3: there is already a group 'all'" },
};

static void expect_message(struct __test_metadata *_metadata, enum format format, const char *path,
			   const char *message)
{
	char *meaning, *error = read_as(format, path, &meaning);

	EXPECT_STREQ(message, error && strstr(error, message) ? message : error ?: meaning);
	free(error);
	free(meaning);
}

TEST(a_mistake_is_named_with_its_line)
{
	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
		const struct mistake *mistake = &mistakes[i];

		expect_message(_metadata, mistake->format,
			       file_with(mistake->text, strlen(mistake->text)), mistake->message);
	}
}

TEST(what_is_not_a_text_file_is_refused)
{
	static const char utf16[] = "\xff\xfes\0b\0o\0";

	expect_message(_metadata, PLAN, file_with(utf16, sizeof(utf16)), "save it as UTF-8");
	expect_message(_metadata, PLAN, "/dev/zero", "not plain text");
	expect_message(_metadata, PLAN, sample_path(""), "Is a directory");
	expect_message(_metadata, PLAN, sample_path("missing"), "No such file");
}

/* Reads a plan of @head and then @n numbered lines. Returns the reader's message. */
static char *read_repeated(const char *head, const char *before, int n, const char *after)
{
	char *text, *error, *meaning;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	fputs(head, out);
	while (n--)
		fprintf(out, "%s%d%s", before, n, after);
	fclose(out);
	error = read_as(PLAN, file_with(text, size), &meaning);
	free(meaning);
	free(text);
	return error;
}

TEST(limits_are_exact)
{
	for (int excess = 0; excess <= 1; excess++) {
		char *errors[] = {
			read_repeated("sbo-plan 1\n", "function f", SBO_PLAN_MAX_FUNCTIONS + excess,
				      "\nversion v3\n"),
			read_repeated(FUNCTION, "version x", SBO_MAX_VERSIONS - 1 + excess, "\n"),
		};

		for (size_t i = 0; i < ARRAY_SIZE(errors); i++) {
			EXPECT_EQ(excess, !!errors[i]);
			EXPECT_NE(NULL, strstr(errors[i] ?: "at most", "at most"));
			free(errors[i]);
		}
	}
}

TEST_HARNESS_MAIN
