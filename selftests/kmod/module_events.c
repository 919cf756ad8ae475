// SPDX-License-Identifier: GPL-3.0-or-later
/* What the module passes on from a page: in dumps, and as events. */
#include <sys/prctl.h>

#include "client/test.h"

static struct nl_sock *listen_to_events(void)
{
	struct nl_sock *socket = control_open();

	must(socket && !events_join(socket));
	return socket;
}

/* Other programs on the machine may have events too. */
static struct reply own_events(struct nl_sock *socket)
{
	struct reply events = events_receive(socket);
	size_t kept = 0;

	for (size_t i = 0; i < events.count; i++) {
		if (number(attribute(events.messages[i], SBO_A_TID)) == (uint64_t)gettid())
			events.messages[kept++] = events.messages[i];
	}
	events.count = kept;
	return events;
}

/* Just after a tick, so that the next one finds them all. */
static void announce(struct sbo_page *page, unsigned int count)
{
	await_ticks(page, 1);
	for (unsigned int i = 0; i < count; i++)
		page_announce(page, &(struct sbo_choice){ "f", "v3", 1500, page->notes.head });
	await_ticks(page, 1);
}

static uint64_t switches_in(struct nl_msg *event)
{
	return number(member(attribute(event, SBO_A_CHOICE), SBO_A_SWITCHES));
}

TEST_F(sbo, switches_arrive_in_order)
{
	struct nl_sock *socket = listen_to_events();
	uint64_t start_ns = clock_ns(CLOCK_MONOTONIC);
	struct reply events;

	announce(attach(), 3);
	events = own_events(socket);
	ASSERT_EQ(3, events.count);
	for (size_t i = 0; i < events.count; i++) {
		struct nl_msg *event = events.messages[i];

		EXPECT_EQ(SBO_CMD_SWITCH_EVENT, message_command(event));
		EXPECT_EQ(i, switches_in(event));
		EXPECT_STREQ("v3", text(member(attribute(event, SBO_A_CHOICE), SBO_A_VERSION)));
		EXPECT_LT(start_ns, number(attribute(event, SBO_A_CLOCK_NS)));
		EXPECT_EQ(NULL, attribute(event, SBO_A_LOST));
	}
}

TEST_F(sbo, switches_that_overran_the_ring_are_counted)
{
	struct nl_sock *socket = listen_to_events();
	struct reply events;

	announce(attach(), 100);
	events = own_events(socket);
	ASSERT_EQ(SBO_RING_SIZE - 1, events.count);
	EXPECT_EQ(100 - events.count, number(attribute(events.messages[0], SBO_A_LOST)));
	EXPECT_EQ(99, switches_in(events.messages[events.count - 1]));
}

TEST_F(sbo, a_full_socket_shows_as_a_gap_in_the_numbers)
{
	struct nl_sock *socket = listen_to_events();
	struct sbo_page *page = attach();
	struct reply early, late;

	nl_socket_set_buffer_size(socket, 1, 0);
	announce(page, 5);
	nap(100 * MS);
	early = own_events(socket);
	announce(page, 1);
	late = own_events(socket);

	EXPECT_EQ(ENOBUFS, early.error);
	ASSERT_TRUE(early.count && early.count < 5 && late.count);
	EXPECT_LE(number(attribute(early.messages[0], SBO_A_SEQ)) + 5,
		  number(attribute(late.messages[0], SBO_A_SEQ)));
}

TEST_F(sbo, a_scenario_is_announced_when_it_starts_and_when_it_ends)
{
	const uint64_t threshold = MILLIONTHS(1000);
	struct nl_sock *socket = listen_to_events();
	struct sbo_page *page;
	struct reply events;

	ASSERT_EQ(0, set_rule(&(struct rule){ "paging", "faults", NULL, threshold, 1, false }));
	page = attach();
	await_ticks(page, 2 * SBO_RULE_WINDOW_TICKS);
	own_events(socket);
	cause_faults(200);
	await_ticks(page, 1);
	nap(100 * MS);
	await_ticks(page, 2 * SBO_RULE_WINDOW_TICKS);

	events = own_events(socket);
	ASSERT_EQ(2, events.count);
	for (int i = 0; i < 2; i++) {
		struct nlattr *scenario = attribute(events.messages[i], SBO_A_SCENARIO);

		EXPECT_EQ(SBO_CMD_SCENARIO_EVENT, message_command(events.messages[i]));
		EXPECT_STREQ("paging", text(member(scenario, SBO_A_NAME)));
		EXPECT_EQ(i == 0, !!member(scenario, SBO_A_HOLDS));
	}
}

TEST_F(sbo, escape_sequences_and_wild_numbers_do_not_get_through)
{
	struct sbo_choice choice = { .function = "\033[2J\x9b\x7f\n" };
	struct nl_sock *socket = listen_to_events();
	struct sbo_page *page = attach();
	struct nl_msg *messages[2];
	struct reply events;

	memset(choice.version, 'v', sizeof(choice.version));
	prctl(PR_SET_NAME, "\033]0;x\a");
	page->notes.choices[0] = choice;
	page->notes.nr_choices = UINT32_MAX;
	page->notes.policy = SBO_NR_POLICY_IDS;
	page->notes.phase = SBO_NR_PHASE_IDS;
	page_announce(page, &choice);
	await_ticks(page, 1);

	events = own_events(socket);
	ASSERT_EQ(1, events.count);
	messages[0] = events.messages[0];
	messages[1] = find_task(getpid());
	for (int i = 0; i < 2; i++) {
		struct nlattr *nest = attribute(messages[i], SBO_A_CHOICE);

		EXPECT_STREQ("?]0;x?", text(attribute(messages[i], SBO_A_COMM)));
		EXPECT_STREQ("?[2J???", text(member(nest, SBO_A_NAME)));
		EXPECT_EQ(SBO_LABEL_SIZE - 1, strlen(text(member(nest, SBO_A_VERSION))));
	}
	EXPECT_EQ(NULL, attribute(messages[1], SBO_A_NOTED_POLICY));
	EXPECT_EQ(NULL, attribute(messages[1], SBO_A_PHASE));
	EXPECT_EQ(NULL, nth_attribute(messages[1], SBO_A_CHOICE, SBO_MAX_CHOICES));
}

TEST_F(sbo, a_program_cannot_forge_its_signals)
{
	struct sbo_page *page = attach();
	uint64_t ticks = await_ticks(page, 1).ticks;
	struct nl_msg *task;

	page->state = SBO_STATE_REFUSED;
	page->sample.ticks = 1000000;
	page->settings.policy = SBO_POLICY_ID_OFF;
	spin(2ULL * page->tick_ns);

	task = find_task(getpid());
	EXPECT_EQ(SBO_STATE_ATTACHED, number(attribute(task, SBO_A_STATE)));
	EXPECT_EQ(SBO_POLICY_ID_ADAPTIVE, number(attribute(task, SBO_A_POLICY)));
	EXPECT_GT(ticks + 1000, number(attribute(task, SBO_A_TICKS)));
}

TEST_F(sbo, a_long_dump_has_every_slot_once)
{
	const size_t slots = 200;
	struct area area = area_map(slots);
	struct reply dump;
	size_t own = 0;

	for (size_t i = 0; i < slots; i++)
		sbo_page_ring(area_slot(&area, i));
	dump = call(request_new(SBO_CMD_GET_TASKS));
	for (size_t i = 0; i < dump.count; i++)
		own += number(attribute(dump.messages[i], SBO_A_PID)) == (uint64_t)getpid();
	EXPECT_EQ(slots, own);
}

TEST_HARNESS_MAIN
