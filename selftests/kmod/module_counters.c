// SPDX-License-Identifier: GPL-3.0-or-later
/* The counters: right where there is something to count with, and marked invalid where not. */
#include <sys/syscall.h>

#include "client/test.h"

#define FIRST_CHOSEN SBO_NR_BUILTIN_COUNTERS

static int perf_open(uint32_t type, uint64_t config)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr), .type = type, .config = config, .exclude_kernel = 1
	};

	return syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
}

static uint64_t perf_read(int event)
{
	uint64_t count;

	must(read(event, &count, sizeof(count)) == sizeof(count));
	return count;
}

/* A guest that is meant to have a PMU says so, lest these tests pass for lack of one. */
static bool have_pmu(void)
{
	int event = perf_open(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);

	must(event >= 0 || !setting("SBO_TEST_PMU", 0));
	return event >= 0 && !close(event);
}

TEST_F(sbo, instructions_agree_with_perf_or_are_invalid_without_a_pmu)
{
	bool pmu = have_pmu();
	int event = perf_open(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
	struct sbo_page *page = attach();
	struct sbo_sample first, last;
	uint64_t ours, perfs;

	stay_on_this_cpu();
	first = await_ticks(page, 2);
	ASSERT_EQ(pmu, !!(first.valid & BIT(SBO_COUNTER_INSTRUCTIONS)));
	if (!pmu) {
		EXPECT_EQ(0, first.counters[SBO_COUNTER_INSTRUCTIONS]);
		EXPECT_EQ(NULL, member(attribute(find_task(getpid()), SBO_A_READING), SBO_A_VALUE));
		return;
	}

	await_ticks(page, 1);
	first = page_read(page).sample;
	perfs = perf_read(event);
	last = await_ticks(page, 20);
	perfs = perf_read(event) - perfs;
	ours = last.counters[SBO_COUNTER_INSTRUCTIONS] - first.counters[SBO_COUNTER_INSTRUCTIONS];
	TH_LOG("%lu instructions by the module, %lu by perf beside it", ours, perfs);
	EXPECT_LT(perfs - perfs / 50, ours);
	EXPECT_GT(perfs + perfs / 50, ours);
}

TEST_F(sbo, faults_are_counted_by_the_module_a_chosen_event_and_perf_alike)
{
	struct nl_msg *request = request_new(SBO_CMD_SET_RULES);
	int event = perf_open(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
	struct sbo_sample first, last;
	struct sbo_page *page;
	uint64_t counts[3];

	put_counter(request, "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
	ASSERT_EQ(0, call_status(request));
	page = attach();

	first = await_ticks(page, 2);
	counts[0] = perf_read(event);
	cause_faults(300);
	last = await_ticks(page, 1);
	counts[0] = perf_read(event) - counts[0];
	counts[1] = last.counters[SBO_COUNTER_FAULTS] - first.counters[SBO_COUNTER_FAULTS];
	counts[2] = last.counters[FIRST_CHOSEN] - first.counters[FIRST_CHOSEN];

	EXPECT_TRUE(last.valid & BIT(SBO_COUNTER_FAULTS) && last.valid & BIT(FIRST_CHOSEN));
	for (int i = 0; i < 3; i++) {
		EXPECT_LE(300, counts[i]);
		EXPECT_GE(310, counts[i]);
	}
}

TEST_F(sbo, a_neighbour_shows_as_waiting_and_leaves_the_counters_valid)
{
	struct sbo_page *page = attach();
	struct sbo_sample first, last;
	uint64_t ran_ns, waited_ns;
	pid_t neighbour;

	stay_on_this_cpu();
	neighbour = start_child(spin_forever, NULL);
	last = await_ticks(page, 2);
	first = last;
	for (int i = 0; i < 20; i++) {
		last = await_ticks(page, 1);
		EXPECT_EQ(first.valid, last.valid);
	}
	kill_child(neighbour);

	ran_ns = last.time_ns - first.time_ns;
	waited_ns = last.counters[SBO_COUNTER_WAIT_NS] - first.counters[SBO_COUNTER_WAIT_NS];
	EXPECT_LT(ran_ns / 2, waited_ns);
	EXPECT_LT(first.counters[SBO_COUNTER_PREEMPTIONS], last.counters[SBO_COUNTER_PREEMPTIONS]);
}

TEST_F(sbo, an_event_that_the_machine_lacks_is_invalid)
{
	struct nl_msg *request = request_new(SBO_CMD_SET_RULES);
	struct reply rules;

	put_counter(request, "unknown", PERF_TYPE_SOFTWARE, 1000);
	/* An Arm PMU takes this reserved number, and counts nothing. */
	put_counter(request, "dead", PERF_TYPE_RAW, setting("SBO_TEST_PMU", 0) ? 0x3ff : 0);
	ASSERT_EQ(0, call_status(request));

	rules = call(request_new(SBO_CMD_GET_RULES));
	EXPECT_EQ(NULL, member(nth_attribute(rules.messages[0], SBO_A_COUNTER, FIRST_CHOSEN),
			       SBO_A_USABLE));
	EXPECT_EQ(0, await_ticks(attach(), 2).valid >> FIRST_CHOSEN);
}

/* Nine events do not fit in the guest's PMU, which has six counters for them. */
TEST_F(sbo, counters_that_do_not_fit_are_invalid_and_the_rest_are_right)
{
	struct nl_msg *request = request_new(SBO_CMD_SET_RULES);
	unsigned int valid = 0;
	struct sbo_sample first, last;
	struct sbo_page *page;

	for (int i = FIRST_CHOSEN; i < SBO_MAX_COUNTERS; i++)
		put_counter(request, (char[]){ 'a' + i, 0 }, PERF_TYPE_HARDWARE,
			    PERF_COUNT_HW_INSTRUCTIONS);
	ASSERT_EQ(0, call_status(request));
	stay_on_this_cpu();
	page = attach();
	first = await_ticks(page, 2);
	last = await_ticks(page, 4);

	for (int i = FIRST_CHOSEN; i < SBO_MAX_COUNTERS; i++) {
		bool counts = last.valid & BIT(i);

		EXPECT_EQ(counts, last.counters[i] > first.counters[i]);
		valid += counts;
	}
	EXPECT_EQ(have_pmu(), valid > 0);
	if (setting("SBO_TEST_PMU", 0))
		EXPECT_EQ(5, valid);
}

TEST_HARNESS_MAIN
