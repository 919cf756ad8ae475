// SPDX-License-Identifier: GPL-3.0-or-later
/* How settings are spelt. */
#include <sbo/parse.h>

#include "simulation.h"

#include <kselftest_harness.h>

static uint64_t duration(const char *text)
{
	__u64 ns = 0;

	return sbo_parse_duration(text, &ns) ? 0 : ns;
}

TEST(durations_have_a_unit_and_a_range)
{
	static const char *const wrong[] = { "",
					     "5",
					     "ms",
					     "-1s",
					     "1e3s",
					     "0s",
					     "1h2",
					     "1..s",
					     "90000s",
					     "999ns",
					     "99999999999999999999999s" };

	EXPECT_EQ(500000, duration("500us"));
	EXPECT_EQ(1500000, duration("1.5ms"));
	EXPECT_EQ(10 * NS_PER_S, duration("10s"));
	for (size_t i = 0; i < ARRAY_SIZE(wrong); i++) {
		EXPECT_EQ(0, duration(wrong[i]));
		EXPECT_NE(NULL, sbo_parse_isa(wrong[i], &(unsigned int){ 0 }));
	}
}

TEST(any_duration_reads_back_as_written)
{
	uint64_t seed = 1;

	for (int i = 0; i < 10000; i++) {
		uint64_t us = 1 + random_bits(&seed) % (SBO_MAX_PHASE_NS / NS_PER_US);
		char text[32];

		snprintf(text, sizeof(text), "%lu.%06lus", us / 1000000, us % 1000000);
		ASSERT_EQ(us * NS_PER_US, duration(text));
	}
}

TEST(random_text_is_refused_or_gives_a_valid_setting)
{
	static const char *const pieces[] = { "pin:", "v3", "off", "s", "m",	"u",
					      ".",    "9",  "0",   " ", "\033", "123456789" };
	unsigned int accepted = 0;
	uint64_t seed = 1;

	for (int i = 0; i < 200000; i++) {
		struct sbo_settings settings = {};
		char text[128] = "";
		uint64_t ns;

		for (int count = random_bits(&seed) % 12; count; count--)
			strncat(text, pieces[random_bits(&seed) % ARRAY_SIZE(pieces)],
				sizeof(text) - strlen(text) - 1);
		ns = duration(text);
		ASSERT_TRUE(!ns || (ns >= SBO_MIN_PHASE_NS && ns <= SBO_MAX_PHASE_NS));
		accepted += !sbo_parse_policy(text, &settings);
		ASSERT_EQ(0, settings.version[SBO_LABEL_SIZE - 1]);
		ASSERT_EQ(NULL, strchr(settings.version, '\033'));
	}
	EXPECT_LT(100, accepted);
}

TEST_HARNESS_MAIN
