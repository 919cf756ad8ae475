// SPDX-License-Identifier: GPL-3.0-or-later
/* Settings, for the system and for one process. */
#include "client/test.h"

static uint64_t setting_of(pid_t pid, enum sbo_attr type)
{
	struct reply reply = get_policy(pid);

	must(reply.count == 1);
	return number(attribute(reply.messages[0], type));
}

static struct nl_msg *with_u64(struct nl_msg *request, enum sbo_attr type, uint64_t value)
{
	nla_put_u64(request, type, value);
	return request;
}

static struct nl_msg *with_version(struct nl_msg *request, const char *version)
{
	nla_put_string(request, SBO_A_VERSION, version);
	return request;
}

static struct nl_msg *oaaao(void)
{
	return policy_request(0, SBO_POLICY_ID_OAAAO);
}

TEST_F(sbo, a_change_is_on_every_page_when_the_call_returns)
{
	struct area area = area_map(2);
	struct nl_msg *request = with_u64(with_u64(oaaao(), SBO_A_T1_NS, MS), SBO_A_T2_NS, SECOND);
	uint32_t generation = page_read(area_slot(&area, 1)).settings.generation;
	struct sbo_hello hello;

	page_attach(area_slot(&area, 0));
	nla_put_u32(request, SBO_A_SCORE, SBO_SCORE_ID_WORK);
	ASSERT_EQ(0, call_status(request));
	close(device_open(&hello));

	EXPECT_NE(generation, hello.settings.generation);
	EXPECT_EQ(SBO_POLICY_ID_OAAAO, hello.settings.policy);
	EXPECT_EQ(SBO_SCORE_ID_WORK, hello.settings.score);
	EXPECT_EQ(MS, hello.settings.t1_ns);
	EXPECT_EQ(SECOND, hello.settings.t2_ns);
	for (int i = 0; i < 2; i++) {
		struct sbo_page page = page_read(area_slot(&area, i));

		EXPECT_EQ(0, memcmp(&hello.settings, &page.settings, sizeof(page.settings)));
	}
}

TEST_F(sbo, what_a_change_omits_is_unset)
{
	ASSERT_EQ(0, call_status(with_u64(oaaao(), SBO_A_T1_NS, MS)));
	EXPECT_EQ(MS, setting_of(0, SBO_A_T1_NS));
	ASSERT_EQ(0, call_status(oaaao()));
	EXPECT_EQ(0, setting_of(0, SBO_A_T1_NS));
}

TEST_F(sbo, bad_settings_are_refused_and_change_nothing)
{
	EXPECT_EQ(EINVAL, call_status(request_new(SBO_CMD_SET_POLICY)));
	EXPECT_EQ(ERANGE, call_status(policy_request(0, SBO_NR_POLICY_IDS)));
	EXPECT_EQ(EINVAL, call_status(policy_request(0, SBO_POLICY_ID_PIN)));
	EXPECT_EQ(EINVAL, call_status(with_version(policy_request(0, SBO_POLICY_ID_PIN), "a b")));
	EXPECT_EQ(EINVAL, call_status(with_version(oaaao(), "v3")));
	EXPECT_EQ(ERANGE, call_status(with_u64(oaaao(), SBO_A_T1_NS, SBO_MIN_PHASE_NS - 1)));
	EXPECT_EQ(ERANGE, call_status(with_u64(oaaao(), SBO_A_T2_NS, SBO_MAX_PHASE_NS + 1)));
	EXPECT_EQ(EINVAL, call_status(with_u64(oaaao(), SBO_A_TICKS, 1)));
	EXPECT_EQ(ESRCH, call_status(policy_request(INT32_MAX, SBO_POLICY_ID_OFF)));
	EXPECT_EQ(SBO_POLICY_ID_ADAPTIVE, setting_of(0, SBO_A_POLICY));
}

static void follows_the_system(void *page)
{
	must(page_read(page).settings.scope == SBO_SCOPE_SYSTEM);
	must(page_read(page).settings.policy == SBO_POLICY_ID_OAAAO);
}

TEST_F(sbo, a_process_keeps_its_own_settings_to_itself_until_they_are_unset)
{
	struct nl_msg *unset = request_new(SBO_CMD_SET_POLICY);
	struct sbo_page *page = attach();
	struct sbo_settings own;

	ASSERT_EQ(0, call_status(with_version(policy_request(getpid(), SBO_POLICY_ID_PIN), "v3")));
	ASSERT_EQ(0, call_status(oaaao()));
	own = page_read(page).settings;
	EXPECT_EQ(SBO_SCOPE_PROCESS, own.scope);
	EXPECT_STREQ("v3", own.version);
	EXPECT_EQ(SBO_POLICY_ID_PIN, setting_of(getpid(), SBO_A_POLICY));
	EXPECT_TRUE(succeeds_in_child(follows_the_system, page));

	nla_put_u32(unset, SBO_A_PID, getpid());
	ASSERT_EQ(0, call_status(unset));
	EXPECT_NE(own.generation, page_read(page).settings.generation);
	follows_the_system(page);
}

static void turn_off_and_exec(void *unused __attribute__((unused)))
{
	must(!call_status(policy_request(getpid(), SBO_POLICY_ID_OFF)));
	attach();
	execlp("sh", "sh", "-c", "kill -STOP $$", NULL);
}

TEST_F(sbo, exec_keeps_a_process_s_settings_and_ends_its_attachment)
{
	pid_t child = start_child(turn_off_and_exec, NULL);
	int status;

	ASSERT_EQ(child, waitpid(child, &status, WUNTRACED));
	ASSERT_TRUE(WIFSTOPPED(status));
	EXPECT_EQ(SBO_POLICY_ID_OFF, setting_of(child, SBO_A_POLICY));
	EXPECT_EQ(NULL, find_task(child));
	kill_child(child);
}

TEST_HARNESS_MAIN
