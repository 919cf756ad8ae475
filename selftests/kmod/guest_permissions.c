// SPDX-License-Identifier: GPL-3.0-or-later
/* What a user who may open the device still cannot do. */
#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>

#include "client/test.h"

#define QUOTA_PATH "/sys/module/sbo/parameters/max_user_slots"

static void write_file(const char *path, const char *text)
{
	int file = open(path, O_WRONLY);

	must(write(file, text, strlen(text)) == (ssize_t)strlen(text));
	close(file);
}

static void cannot_open(void *unused __attribute__((unused)))
{
	become(FIRST_USER);
	must(open(SBO_DEVICE_PATH, O_RDWR) < 0 && errno == EACCES);
}

TEST_F(sbo, the_device_is_root_s_alone)
{
	EXPECT_TRUE(succeeds_in_child(cannot_open, NULL));
}

static void cannot_change(void *namespaces)
{
	become(FIRST_USER);
	must(!unshare(*(int *)namespaces));
	must(call_status(policy_request(0, SBO_POLICY_ID_OFF)) == EPERM);
	must(call_status(policy_request(getpid(), SBO_POLICY_ID_OFF)) == EPERM);
	must(set_rule(&(struct rule){ .name = "a", .numerator = "faults" }) == EPERM);
}

static void cannot_listen(void *unused __attribute__((unused)))
{
	become(FIRST_USER);
	must(events_join(control_open()));
}

TEST_F(sbo, a_user_changes_nothing_even_as_root_of_a_namespace)
{
	EXPECT_TRUE(succeeds_in_child(cannot_change, &(int){ 0 }));
	EXPECT_TRUE(succeeds_in_child(cannot_change, &(int){ CLONE_NEWUSER | CLONE_NEWNET }));
	EXPECT_TRUE(succeeds_in_child(cannot_listen, NULL));
}

static void sees_only_the_first(void *data)
{
	const pid_t *children = data;

	become(FIRST_USER);
	must(find_task(children[0]));
	for (int i = 1; i < 3; i++)
		must(!find_task(children[i]) && get_policy(children[i]).error);
}

TEST_F(sbo, a_user_sees_only_threads_that_it_could_trace)
{
	pid_t children[] = { start_attached_child(FIRST_USER, true),
			     start_attached_child(FIRST_USER, false),
			     start_attached_child(SECOND_USER, true) };

	EXPECT_TRUE(succeeds_in_child(sees_only_the_first, children));
	for (size_t i = 0; i < ARRAY_SIZE(children); i++) {
		EXPECT_NE(NULL, find_task(children[i]));
		kill_child(children[i]);
	}
}

static void is_the_only_one(void *unused __attribute__((unused)))
{
	struct nl_msg *request = request_new(SBO_CMD_GET_TASKS);

	attach();
	must(getpid() == 1 && find_task(1));
	nlmsg_hdr(request)->nlmsg_flags |= NLM_F_DUMP;
	must(call(request).count == 1);
	must(!call_status(policy_request(1, SBO_POLICY_ID_OFF)));
}

static void in_a_new_pid_namespace(void *unused __attribute__((unused)))
{
	must(!unshare(CLONE_NEWPID));
	must(succeeds_in_child(is_the_only_one, NULL));
}

TEST_F(sbo, process_ids_are_those_of_the_caller_s_namespace)
{
	struct reply init;

	attach();
	EXPECT_TRUE(succeeds_in_child(in_a_new_pid_namespace, NULL));
	init = get_policy(1);
	ASSERT_EQ(1, init.count);
	EXPECT_EQ(SBO_POLICY_ID_ADAPTIVE, number(attribute(init.messages[0], SBO_A_POLICY)));
}

static void attach_and_exec(void *path)
{
	struct area area = area_map(1);

	become(FIRST_USER);
	page_attach(area_slot(&area, 0));
	execl(path, "sh", "-c", "kill -STOP $$", NULL);
}

TEST_F(sbo, counting_ends_at_a_set_uid_exec)
{
	int status;
	pid_t child;

	ASSERT_EQ(0, link("/bin/busybox", "/set-uid"));
	ASSERT_EQ(0, chmod("/set-uid", 04755));
	child = start_child(attach_and_exec, "/set-uid");
	EXPECT_EQ(child, waitpid(child, &status, WUNTRACED));
	chmod("/set-uid", 0755);
	unlink("/set-uid");
	ASSERT_TRUE(WIFSTOPPED(status));
	EXPECT_EQ(NULL, find_task(child));
	kill_child(child);
}

static void meets_the_quota(void *user)
{
	struct area area = area_map(100);

	become(*(uid_t *)user);
	for (unsigned int i = 0; i < 100; i++)
		must((page_state(area_slot(&area, i)) == SBO_STATE_REFUSED) == (i >= 10));
	sbo_page_ring(area_slot(&area, 99));
	must(page_state(area_slot(&area, 99)) == SBO_STATE_REFUSED);
	raise(SIGSTOP);
}

TEST_F(sbo, one_user_s_slots_are_limited_and_cost_another_nothing)
{
	pid_t children[2];

	write_file(QUOTA_PATH, "10");
	for (int i = 0; i < 2; i++) {
		int status;

		children[i] = start_child(meets_the_quota, &(uid_t){ FIRST_USER + 10 + i });
		waitpid(children[i], &status, WUNTRACED);
		ASSERT_TRUE(WIFSTOPPED(status));
	}
	kill_child(children[0]);
	kill_child(children[1]);
	write_file(QUOTA_PATH, "4096");
}

TEST_HARNESS_MAIN
