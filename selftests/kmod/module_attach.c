// SPDX-License-Identifier: GPL-3.0-or-later
/* The tick, and the states that a slot goes through. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>

#include "client/test.h"

/* Whether the next ticks are this far apart, to within a quarter, by both clocks. */
static bool ticks_every(const struct sbo_page *page, uint64_t period_ns)
{
	const unsigned int count = 20;
	struct sbo_sample first = await_ticks(page, 2);
	uint64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	struct sbo_sample last = await_ticks(page, count);
	uint64_t ticks = last.ticks - first.ticks;
	long long published = (last.time_ns - first.time_ns) / ticks;
	long long measured = (clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns) / ticks;

	printf("# a tick every %lld ns by the page, %lld by the thread's clock\n", published,
	       measured);
	return llabs(published - (long long)period_ns) < (long long)period_ns / 4 &&
	       llabs(measured - (long long)period_ns) < (long long)period_ns / 4;
}

TEST_F(sbo, an_attached_thread_ticks_at_the_published_period)
{
	struct sbo_page *page = attach();

	EXPECT_TRUE(ticks_every(page, page_read(page).tick_ns));
}

static uint32_t ask_for_tick(struct sbo_page *page, uint32_t period_ns)
{
	page->notes.tick_ns = period_ns;
	await_ticks(page, 1);
	nap(50 * MS);
	await_ticks(page, 2);
	return page_read(page).tick_ns;
}

TEST_F(sbo, a_thread_can_shorten_its_tick_within_limits)
{
	struct sbo_page *page = attach();
	uint32_t usual_ns = page_read(page).tick_ns;

	EXPECT_EQ(usual_ns / 4, ask_for_tick(page, usual_ns / 4));
	EXPECT_TRUE(ticks_every(page, usual_ns / 4));
	EXPECT_EQ(SBO_MIN_TICK_NS, ask_for_tick(page, 1));
	EXPECT_EQ(usual_ns, ask_for_tick(page, UINT32_MAX));
}

TEST_F(sbo, time_in_system_calls_ticks_too)
{
	static char buffer[1 << 20];
	struct sbo_page *page = attach();
	uint64_t end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + 10ULL * page_read(page).tick_ns;
	int zero = open("/dev/zero", O_RDONLY);

	while (clock_ns(CLOCK_THREAD_CPUTIME_ID) < end)
		ASSERT_LT(0, read(zero, buffer, sizeof(buffer)));
	EXPECT_LE(8, page_read(page).sample.ticks);
}

TEST_F(sbo, a_sleeper_gets_no_ticks_and_is_let_go)
{
	struct sbo_page *page = attach();
	struct sbo_sample before = await_ticks(page, 1);

	nap(SECOND);
	EXPECT_EQ(SBO_STATE_ATTACHED, page_state(page));
	EXPECT_GE(before.ticks + 1, page_read(page).sample.ticks);
	ASSERT_TRUE(page_reaches(page, SBO_STATE_DETACHED));

	page_attach(page);
	EXPECT_NE(before.epoch, await_ticks(page, 1).epoch);
}

TEST_F(sbo, ringing_again_changes_nothing)
{
	struct sbo_page *page = attach();
	uint32_t epoch = await_ticks(page, 1).epoch;

	page->notes.phase = SBO_PHASE_ID_TRIAL;
	for (int i = 0; i < 5; i++)
		sbo_page_ring(page);
	EXPECT_EQ(epoch, await_ticks(page, 1).epoch);
	EXPECT_EQ(SBO_PHASE_ID_TRIAL, page->notes.phase);
}

static void *attach_and_exit(void *data)
{
	struct sbo_page *page = data;

	page_attach(page);
	must(!page->notes.phase);
	page->notes.phase = SBO_PHASE_ID_TRIAL;
	await_ticks(page, 1);
	must(find_task(gettid()));
	return NULL;
}

TEST_F(sbo, threads_take_over_the_slots_of_those_that_have_gone)
{
	struct area area = area_map(1);
	struct sbo_page *page = area_slot(&area, 0);
	pthread_t thread;

	for (int i = 0; i < 5; i++) {
		ASSERT_EQ(0, pthread_create(&thread, NULL, attach_and_exit, page));
		ASSERT_EQ(0, pthread_join(thread, NULL));
	}
	EXPECT_TRUE(page_reaches(page, SBO_STATE_DETACHED));
}

TEST_F(sbo, a_thread_ticks_in_one_slot_at_a_time)
{
	struct area first = area_map(1), second = area_map(2);

	page_attach(area_slot(&first, 0));
	sbo_page_ring(area_slot(&second, 0));
	EXPECT_EQ(SBO_STATE_RESTING, page_state(area_slot(&second, 0)));

	area_unmap(&first);
	sbo_page_ring(area_slot(&second, 1));
	EXPECT_NE(SBO_STATE_RESTING, page_state(area_slot(&second, 1)));
	await_ticks(area_slot(&second, 1), 1);
}

static void yield_forever(void *unused __attribute__((unused)))
{
	for (;;)
		sched_yield();
}

TEST_F(sbo, a_thread_that_keeps_switching_is_rested_for_a_while)
{
	struct sbo_page *page = attach();
	uint64_t deadline = clock_ns(CLOCK_MONOTONIC) + 5 * SECOND;
	uint64_t rest_start;
	pid_t partner;

	stay_on_this_cpu();
	partner = start_child(yield_forever, NULL);
	while (page_state(page) == SBO_STATE_ATTACHED && clock_ns(CLOCK_MONOTONIC) < deadline)
		sched_yield();
	rest_start = clock_ns(CLOCK_MONOTONIC);
	kill_child(partner);

	sbo_page_ring(page);
	ASSERT_EQ(SBO_STATE_RESTING, page_state(page));
	ASSERT_TRUE(page_reaches(page, SBO_STATE_DETACHED));
	EXPECT_LE(900 * MS, clock_ns(CLOCK_MONOTONIC) - rest_start);
	page_attach(page);
}

TEST_HARNESS_MAIN
