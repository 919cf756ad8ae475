// SPDX-License-Identifier: GPL-3.0-or-later
/* <sbo.h>: versions and policies of a program's own. */
#include <kselftest_harness.h>
#include <pthread.h>

#include "fixture.h"

typedef int (*implementation)(bool flipped);

static int left(bool flipped)
{
	spin(flipped ? 8000 : 500);
	return 0;
}

static int right(bool flipped)
{
	spin(flipped ? 500 : 8000);
	return 1;
}

static const struct sbo_version versions[] = {
	{ .name = "left", .code = (sbo_code)left },
	{ .name = "right", .code = (sbo_code)right },
};

static struct sbo_function *function;

static int call_once(bool flipped)
{
	struct sbo_call call = sbo_begin(function);
	int result = ((implementation)call.code)(flipped);

	sbo_end(function, call, 1);
	return result;
}

/* Gives up after ten seconds of CPU time. */
static void *settles_on(void *wanted)
{
	bool flipped = wanted;
	int agreed = 0;

	while (agreed < 1900 && seconds(CLOCK_THREAD_CPUTIME_ID) < 10) {
		agreed = 0;
		for (int i = 0; i < 2000; i++)
			agreed += call_once(flipped) == flipped;
	}
	return agreed >= 1900 ? function : NULL;
}

TEST(follows_the_input_and_shows_its_choice)
{
	struct sbo_function_choice choice;

	ASSERT_EQ(0, sbo_register(&function, "side", versions, 2));
	for (int round = 0; round < 4; round++) {
		ASSERT_TRUE(settles_on(round % 2 ? function : NULL));
		ASSERT_EQ(1, sbo_get_choices(&choice, 1));
		EXPECT_STREQ("side", choice.function);
		EXPECT_STREQ(versions[round % 2].name, choice.version);
	}
}

TEST(threads_with_different_inputs_choose_differently)
{
	pthread_t other;
	void *settled;

	ASSERT_EQ(0, sbo_register(&function, "side", versions, 2));
	ASSERT_EQ(0, pthread_create(&other, NULL, settles_on, function));
	EXPECT_TRUE(settles_on(NULL));
	pthread_join(other, &settled);
	EXPECT_TRUE(settled);
}

TEST(refuses_a_bad_list)
{
	struct sbo_version list[SBO_MAX_VERSIONS + 1] = { versions[0], versions[0] };

	EXPECT_EQ(-EINVAL, sbo_register(&function, "twins", list, 2));
	EXPECT_EQ(-E2BIG, sbo_register(&function, "many", list, SBO_MAX_VERSIONS + 1));
	EXPECT_EQ(-EINVAL, sbo_register(&function, "none", list, 0));
	list[1] = versions[1];
	list[1].isa = "v9";
	EXPECT_EQ(-EINVAL, sbo_register(&function, "unknown", list, 2));
	EXPECT_EQ(NULL, function);
}

static uint64_t work_seen;

static struct sbo_decision three_each(const struct sbo_observation *observation)
{
	work_seen += observation->work;
	/* There is no version 2, so the first stands in. */
	return (struct sbo_decision){ .version = observation->state[0]++ % 3,
				      .calls = 3,
				      .timed = 1 };
}

TEST(obeys_a_policy_of_the_program_s_own_until_it_is_removed)
{
	char ran[16] = "";

	ASSERT_EQ(0, sbo_register(&function, "side", versions, 2));
	sbo_set_policy(three_each);
	for (int i = 0; i < 15; i++)
		ran[i] = '0' + call_once(false);
	EXPECT_STREQ("000111000000111", ran);
	EXPECT_EQ(12, work_seen);
	sbo_set_policy(NULL);
	EXPECT_TRUE(settles_on(function));
}

TEST(signals_have_a_clock_that_advances)
{
	struct sbo_signals before, after;
	char name[32];

	sbo_get_signals(&before);
	spin(1000000);
	sbo_get_signals(&after);
	EXPECT_TRUE(after.attached || before.time_ns < after.time_ns);
	EXPECT_EQ(-ENOENT, sbo_scenario_name(31, name, sizeof(name)));
}

TEST_HARNESS_MAIN
