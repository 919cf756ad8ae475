// SPDX-License-Identifier: GPL-3.0-or-later
/* Seeded random bytes for the ioctl, the netlink family and the page. SBO_ROUNDS scales it. */
#include <ctype.h>
#include <sys/ioctl.h>

#include "client/test.h"

static void fill(void *memory, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((char *)memory)[i] = random() % 4 ? random() % 4 : random();
}

static bool still_works(void)
{
	reset_module();
	return await_ticks(attach(), 2).ticks >= 2;
}

TEST_F_TIMEOUT(sbo, ioctl, 3600)
{
	unsigned int accepted = 0;
	struct sbo_hello hello;
	int device = device_open(&hello);

	for (unsigned long i = 20 * setting("SBO_ROUNDS", 500); i; i--) {
		hello = VALID_HELLO;
		fill((char *)&hello + random() % 16, random() % 8);
		accepted += !ioctl(device, SBO_IOC_HELLO, random() % 8 ? &hello : (void *)random());
		ASSERT_EQ(-1, ioctl(device, (random() | 1 << 16) ^ SBO_IOC_HELLO, &hello));
	}
	EXPECT_LT(0, accepted);
	EXPECT_TRUE(still_works());
}

static struct nl_msg *valid_request(void)
{
	struct nl_msg *request;

	if (random() % 2) {
		request = policy_request(random() % 2 * getpid(), SBO_POLICY_ID_PIN);
		nla_put_string(request, SBO_A_VERSION, "v3");
		nla_put_u64(request, SBO_A_T1_NS, MS);
		return request;
	}
	request = request_new(SBO_CMD_SET_RULES);
	put_counter(request, "minor", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN);
	put_rule(request, &(struct rule){ "a", "minor", "faults", 2, 1, false });
	put_rule(request, &(struct rule){ "b", "faults", NULL, 1, 2, true });
	return request;
}

/* Damaging a valid request gets much further into the module than noise would. */
TEST_F_TIMEOUT(sbo, netlink, 3600)
{
	unsigned long rounds = 2 * setting("SBO_ROUNDS", 500), accepted = 0;
	struct nl_sock *socket = control_open();
	struct sbo_page *page = attach();

	for (unsigned long i = 0; i < rounds; i++) {
		struct nl_msg *request = valid_request();
		char *payload = nlmsg_data(nlmsg_hdr(request));
		struct reply reply;

		for (int damage = 1 + random() % 3; damage; damage--)
			fill(payload + random() % nlmsg_datalen(nlmsg_hdr(request)), 1);
		reply = call_on(socket, request);
		accepted += !reply.error;
		reply_free(&reply);
		sbo_page_ring(page);
	}
	EXPECT_LT(rounds / 20, accepted);
	EXPECT_GT(rounds - rounds / 20, accepted);
}

static bool has_printable_choices(struct nl_msg *message)
{
	struct nlattr *choice;

	for (unsigned int i = 0; (choice = nth_attribute(message, SBO_A_CHOICE, i)); i++) {
		for (const char *c = text(member(choice, SBO_A_NAME)); *c; c++)
			must(isprint(*c));
		for (const char *c = text(member(choice, SBO_A_VERSION)); *c; c++)
			must(isprint(*c));
	}
	return attribute(message, SBO_A_CHOICE);
}

TEST_F_TIMEOUT(sbo, page, 3600)
{
	struct nl_sock *socket = control_open();
	struct sbo_page *page = attach();
	unsigned int shown = 0;
	struct reply events;

	ASSERT_EQ(0, events_join(socket));
	for (unsigned long i = setting("SBO_ROUNDS", 500) / 5; i; i--) {
		struct nl_msg *task;

		fill(page, sysconf(_SC_PAGESIZE));
		spin(2 * MS);
		task = find_task(gettid());
		ASSERT_NE(NULL, task);
		shown += has_printable_choices(task);
	}
	events = events_receive(socket);
	for (size_t i = 0; i < events.count; i++)
		has_printable_choices(events.messages[i]);
	EXPECT_LT(0, shown);
}

TEST_HARNESS_MAIN
