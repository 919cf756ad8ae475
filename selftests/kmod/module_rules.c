// SPDX-License-Identifier: GPL-3.0-or-later
/* Scenario rules: how they are judged, and which are refused. */
#include "client/test.h"

/* Page faults can be made to order on any machine. */
static struct sbo_sample keep_faulting(const struct sbo_page *page, unsigned int per_tick)
{
	struct sbo_sample sample = await_ticks(page, 1);

	for (int i = 0; i < 2 * SBO_RULE_WINDOW_TICKS; i++) {
		cause_faults(per_tick);
		sample = await_ticks(page, 1);
	}
	return sample;
}

static uint64_t faults_per_tick(unsigned int count)
{
	uint64_t tick_ns = number(attribute(get_policy(0).messages[0], SBO_A_TICK_NS));

	return MILLIONTHS(count) * SECOND / tick_ns;
}

TEST_F(sbo, scenarios_start_and_end_with_hysteresis_in_both_directions)
{
	enum {
		MANY = BIT(0),
		FEW = BIT(1)
	};
	struct nl_msg *request = request_new(SBO_CMD_SET_RULES);
	uint64_t high = faults_per_tick(20), low = faults_per_tick(5);
	struct sbo_page *page;

	put_rule(request, &(struct rule){ "many", "faults", NULL, high, low, false });
	put_rule(request, &(struct rule){ "few", "faults", NULL, low, high, true });
	ASSERT_EQ(0, call_status(request));
	page = attach();

	EXPECT_EQ(FEW, keep_faulting(page, 0).holds);
	EXPECT_EQ(FEW, keep_faulting(page, 10).holds);
	EXPECT_EQ(MANY, keep_faulting(page, 40).holds);
	EXPECT_EQ(MANY, keep_faulting(page, 10).holds);
	EXPECT_EQ(FEW, keep_faulting(page, 0).holds);
}

TEST_F(sbo, ratios_are_exact_and_several_scenarios_hold_at_once)
{
	const uint64_t one = MILLIONTHS(1);
	struct nl_msg *request = request_new(SBO_CMD_SET_RULES);
	struct sbo_sample sample;
	struct sbo_page *page;

	put_rule(request, &(struct rule){ "under", "faults", "faults", one - 1, one - 1, false });
	put_rule(request, &(struct rule){ "equal", "faults", "faults", one, one, false });
	put_rule(request, &(struct rule){ "over", "faults", "faults", one + 1, one + 1, true });
	put_rule(request, &(struct rule){ "huge", "faults", NULL, UINT64_MAX, UINT64_MAX, false });
	ASSERT_EQ(0, call_status(request));
	page = attach();

	sample = keep_faulting(page, 5);
	EXPECT_EQ(0xf, sample.active);
	EXPECT_EQ(BIT(0) | BIT(2), sample.holds);

	/* Nothing divided by nothing is no verdict. */
	sample = keep_faulting(page, 0);
	EXPECT_EQ(BIT(3), sample.active);
	EXPECT_EQ(0, sample.holds);
}

TEST_F(sbo, a_rule_without_its_counter_is_inactive_and_never_false)
{
	struct nl_msg *request = request_new(SBO_CMD_SET_RULES);
	struct sbo_sample sample;
	struct nl_msg *task;

	put_counter(request, "unknown", PERF_TYPE_SOFTWARE, 1000);
	put_rule(request, &(struct rule){ "undefined", "nothing", NULL, 1, 1, true });
	put_rule(request, &(struct rule){ "uncounted", "unknown", NULL, 1, 1, true });
	put_rule(request, &(struct rule){ "half", "faults", "unknown", 1, 1, true });
	put_rule(request, &(struct rule){ "fine", "faults", NULL, UINT64_MAX, UINT64_MAX, true });
	ASSERT_EQ(0, call_status(request));

	sample = keep_faulting(attach(), 1);
	EXPECT_EQ(BIT(3), sample.active);
	EXPECT_EQ(BIT(3), sample.holds);

	task = find_task(getpid());
	EXPECT_EQ(NULL, member(attribute(task, SBO_A_SCENARIO), SBO_A_ACTIVE));
	EXPECT_NE(NULL, member(nth_attribute(task, SBO_A_SCENARIO, 3), SBO_A_HOLDS));
}

TEST_F(sbo, new_rules_reach_an_attached_thread_in_a_new_epoch)
{
	struct sbo_page *page = attach();
	struct sbo_page before = page_read(page), after;

	ASSERT_EQ(0, set_rule(&(struct rule){ .name = "any", .numerator = "faults" }));
	after = page_read(page);
	EXPECT_NE(before.sample.epoch, after.sample.epoch);
	EXPECT_NE(before.names.generation, after.names.generation);
	EXPECT_STREQ("any", after.names.scenarios[0]);

	ASSERT_TRUE(page_reaches(page, SBO_STATE_ATTACHED));
	EXPECT_EQ(BIT(0), keep_faulting(page, 1).holds);
}

static const char *long_name(char letter, size_t size)
{
	char *name = calloc(1, size);

	must(name);
	return memset(name, letter, size - 1);
}

static struct nl_msg *large_request(int counters, int rules)
{
	struct nl_msg *request = request_new(SBO_CMD_SET_RULES);
	const char *counter = long_name('a', SBO_COUNTER_NAME_SIZE);

	for (int i = 0; i < counters; i++)
		put_counter(request, long_name('a' + i, SBO_COUNTER_NAME_SIZE), PERF_TYPE_SOFTWARE,
			    PERF_COUNT_SW_PAGE_FAULTS);
	for (int i = 0; i < rules; i++)
		put_rule(request, &(struct rule){ long_name('a' + i, SBO_LABEL_SIZE), counter,
						  counter, 1, 2, true });
	return request;
}

TEST_F(sbo, the_largest_set_fits_every_message_and_a_larger_one_is_refused)
{
	const int counters = SBO_MAX_COUNTERS - SBO_NR_BUILTIN_COUNTERS;
	struct sbo_page *page;
	struct reply rules;

	ASSERT_EQ(0, call_status(large_request(counters, SBO_MAX_RULES)));
	EXPECT_EQ(E2BIG, call_status(large_request(counters + 1, 0)));
	EXPECT_EQ(E2BIG, call_status(large_request(0, SBO_MAX_RULES + 1)));

	rules = call(request_new(SBO_CMD_GET_RULES));
	ASSERT_EQ(1, rules.count);
	EXPECT_EQ(2, number(member(nth_attribute(rules.messages[0], SBO_A_RULE, SBO_MAX_RULES - 1),
				   SBO_A_LEAVE)));

	page = attach();
	memset(page->notes.choices, 'x', sizeof(page->notes.choices));
	page->notes.nr_choices = SBO_MAX_CHOICES;
	keep_faulting(page, 1);
	EXPECT_NE(NULL, nth_attribute(find_task(getpid()), SBO_A_CHOICE, SBO_MAX_CHOICES - 1));
}

static int explained_error(struct nl_msg *request)
{
	struct reply reply = call(request);

	return reply.explained ? reply.error : 0;
}

static int rule_error(struct rule rule)
{
	struct nl_msg *request = request_new(SBO_CMD_SET_RULES);

	put_rule(request, &(struct rule){ .name = "first", .numerator = "faults" });
	put_rule(request, &rule);
	return explained_error(request);
}

static int counter_error(const char *name, uint32_t type)
{
	struct nl_msg *request = request_new(SBO_CMD_SET_RULES);

	put_counter(request, name, type, 0);
	return explained_error(request);
}

TEST_F(sbo, a_bad_set_is_refused_whole_with_a_reason)
{
	struct sbo_page *page = attach();
	uint32_t generation = page_read(page).names.generation;

	EXPECT_EQ(EEXIST, rule_error((struct rule){ .name = "first", .numerator = "faults" }));
	EXPECT_EQ(EINVAL, rule_error((struct rule){ .name = "", .numerator = "faults" }));
	EXPECT_EQ(EINVAL, rule_error((struct rule){ .name = "a\033b", .numerator = "faults" }));
	EXPECT_EQ(EINVAL, rule_error((struct rule){ .name = long_name('a', SBO_LABEL_SIZE + 1),
						    .numerator = "faults" }));
	EXPECT_EQ(EINVAL, rule_error((struct rule){ .name = "b" }));
	EXPECT_EQ(EINVAL, rule_error((struct rule){ "b", "faults", NULL, 1, 2, false }));
	EXPECT_EQ(EINVAL, rule_error((struct rule){ "b", "faults", NULL, 2, 1, true }));
	EXPECT_EQ(EEXIST, counter_error("faults", PERF_TYPE_SOFTWARE));
	EXPECT_EQ(EINVAL, counter_error("a b", PERF_TYPE_SOFTWARE));
	EXPECT_EQ(EOPNOTSUPP, counter_error("a", PERF_TYPE_TRACEPOINT));
	EXPECT_EQ(EOPNOTSUPP, counter_error("a", PERF_TYPE_BREAKPOINT));
	EXPECT_EQ(generation, page_read(page).names.generation);
}

TEST_F(sbo, the_second_of_two_editors_is_told_that_its_copy_is_stale)
{
	struct reply rules = call(request_new(SBO_CMD_GET_RULES));
	uint32_t generation = number(attribute(rules.messages[0], SBO_A_GENERATION));

	for (int editor = 0; editor < 2; editor++) {
		struct nl_msg *request = request_new(SBO_CMD_SET_RULES);

		nla_put_u32(request, SBO_A_GENERATION, generation);
		EXPECT_EQ(editor ? ESTALE : 0, call_status(request));
	}
}

TEST_HARNESS_MAIN
