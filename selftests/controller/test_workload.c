// SPDX-License-Identifier: GPL-3.0-or-later
/* The quoting of {}, the statistics, and replacing a file on a full disk. */
#include <math.h>
#include <signal.h>
#include <sys/resource.h>

#include "kselftest_harness.h"

#include "common/files.h"
#include "common/statistics.h"
#include "common/workload.h"

#define SEED 1
#define TRIES 25

static char *run_shell(const char *command)
{
	const char *argv[] = { "/bin/sh", "-c", command, NULL };
	char *output = NULL;

	g_spawn_sync(NULL, (char **)argv, NULL, 0, NULL, NULL, &output, NULL, NULL, NULL);
	return output;
}

TEST(any_input_reaches_the_program_unchanged)
{
	static const char alphabet[] = "a -'\"$`\\;&|*?(){}<>~#!\n\t\xff";
	static const char *const lines[] = {
		"printf '[%s]' {}",
		"printf '[%s]' \"{}\"",
		"printf '[%s]' '{}'",
		"printf %s \"[{}]\"",
		"printf %s '[{}]'",
		": \\' \"'\" '\"'; printf '[%s]' {}",
		"printf %s \"$(printf '[%s]' {})\"",
		"printf %s \"$(printf '[%s]' \"{}\")\"",
		"(printf '[%s]' {})",
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

	for (size_t i = 0; i < TRIES * G_N_ELEMENTS(lines); i++) {
		struct workload workload = { .run = (char *)lines[i % G_N_ELEMENTS(lines)] };
		g_autofree char *command = NULL;
		g_autofree char *expected = NULL;
		g_autofree char *output = NULL;
		char input[12] = "";

		for (int n = g_rand_int_range(random, 0, sizeof(input)); n--;)
			input[n] = alphabet[g_rand_int_range(random, 0, sizeof(alphabet) - 1)];
		command = workload_command(&workload, input);
		expected = g_strdup_printf("[%s]", input);
		output = run_shell(command);
		ASSERT_STREQ(expected, output);
	}
}

TEST(only_listed_exit_statuses_are_allowed)
{
	struct workload workload = { .allow_exit = "1, 3" };

	EXPECT_TRUE(workload_allows_exit(&workload, 0));
	EXPECT_TRUE(workload_allows_exit(&workload, 3));
	EXPECT_FALSE(workload_allows_exit(&workload, 2));
	workload.allow_exit = "any";
	EXPECT_TRUE(workload_allows_exit(&workload, 2));
}

TEST(ratio_has_students_interval)
{
	const double slow[] = { 10 * exp(0.1), 20 * exp(0.2), 30 * exp(0.3) };
	const double quick[] = { 10, 20, 30 };
	struct ratio ratio = ratio_of_pairs(slow, quick, 3);

	EXPECT_TRUE(fabs(ratio.value - exp(0.2)) < 1e-9);
	/* t is 4.303 at two degrees of freedom. */
	EXPECT_TRUE(fabs(ratio.error - exp(0.2) * 4.303 * 0.1 / sqrt(3)) < 1e-4);
	EXPECT_TRUE(!!isnan(ratio_of_pairs(slow, quick, 1).error));
}

TEST(errors_of_a_mean_add_in_quadrature)
{
	const struct ratio ratios[] = { { 1, 0.06 }, { 4, 0.32 } };
	struct ratio mean = ratio_geometric_mean(ratios, 2);

	EXPECT_TRUE(fabs(mean.value - 2) < 1e-9);
	EXPECT_TRUE(fabs(mean.error - 0.1) < 1e-9);
}

TEST(a_tie_is_within_error_or_noise)
{
	double noise = ratio_noise((struct ratio){ 0.98, NAN });

	EXPECT_TRUE(ratio_is_tie((struct ratio){ 1.015, NAN }, noise));
	EXPECT_TRUE(ratio_is_tie((struct ratio){ 1.05, 0.06 }, noise));
	EXPECT_FALSE(ratio_is_tie((struct ratio){ 1.05, 0.01 }, noise));
}

TEST(a_write_that_fails_keeps_the_old_file)
{
	g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
	g_autofree char *path = g_build_filename(folder, "plan", NULL);
	g_autofree char *contents = NULL;
	struct rlimit old, small;
	bool replaced;

	ASSERT_TRUE(file_replace(path, "old", -1, NULL));
	signal(SIGXFSZ, SIG_IGN);
	getrlimit(RLIMIT_FSIZE, &old);
	small = (struct rlimit){ 4, old.rlim_max };
	setrlimit(RLIMIT_FSIZE, &small);
	replaced = file_replace(path, "longer than the limit", -1, NULL);
	setrlimit(RLIMIT_FSIZE, &old);
	g_file_get_contents(path, &contents, NULL, NULL);
	folder_remove(folder);
	EXPECT_FALSE(replaced);
	EXPECT_STREQ("old", contents);
}

TEST_HARNESS_MAIN
