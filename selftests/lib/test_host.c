// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * The library never disturbs the process that it lives in. module_host.sh runs this again
 * with the module, and then EXPECT_MODULE is set.
 */
#include <dirent.h>
#include <fcntl.h>
#include <fenv.h>
#include <kselftest_harness.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <ucontext.h>

#include "fixture.h"

#define PAINT 0xa5
#define STACK_LIMIT 1024

DEFINE_CELL(hot);

static bool has_right_engine(void)
{
	struct sbo_signals signals;

	sbo_get_signals(&signals);
	return signals.attached || !getenv("EXPECT_MODULE");
}

static bool finds_quick(void)
{
	for (int attempt = 0; attempt < 100; attempt++) {
		if (run_for(0.02, &hot, work) == QUICK && has_right_engine())
			return true;
	}
	return false;
}

static int exit_status(pid_t child)
{
	int status = -1;

	waitpid(child, &status, 0);
	return status;
}

static pid_t raw_fork(void)
{
	return syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
}

static unsigned int count_entries(const char *path)
{
	DIR *folder = opendir(path);
	unsigned int count = 0;

	while (readdir(folder))
		count++;
	closedir(folder);
	return count;
}

static unsigned long mapped_pages(void)
{
	FILE *file = fopen("/proc/self/statm", "r");
	char line[128];

	if (!file || !fgets(line, sizeof(line), file))
		abort();
	fclose(file);
	return strtoul(line, NULL, 10);
}

static unsigned int early_calls;

/* Runs before the library's constructor. */
static void call_early(void)
{
	for (int i = 0; i < 10; i++)
		early_calls += call(&hot, nothing) == BASE;
}

static void (*const preinit)(void) __attribute__((section(".preinit_array"), used)) = call_early;

TEST(runs_base_before_it_has_started)
{
	EXPECT_EQ(10, early_calls);
	EXPECT_TRUE(finds_quick());
}

TEST(keeps_no_thread_handler_or_descriptor)
{
	unsigned int descriptors = count_entries("/proc/self/fd");

	ASSERT_TRUE(finds_quick());
	EXPECT_EQ(descriptors, count_entries("/proc/self/fd"));
	EXPECT_EQ(3, count_entries("/proc/self/task"));
	for (int number = 1; number < SIGRTMAX; number++) {
		struct sigaction action = {};

		sigaction(number, NULL, &action);
		/* The harness has a handler for its time limit. */
		EXPECT_TRUE(number == SIGALRM || action.sa_handler == SIG_DFL ||
			    action.sa_handler == SIG_IGN);
	}
}

TEST(leaves_errno_floating_point_flags_and_sleep_alone)
{
	feclearexcept(FE_ALL_EXCEPT);
	for (int i = 0; i < 20000; i++) {
		errno = EDOM;
		call(&hot, work);
		ASSERT_EQ(EDOM, errno);
		if (i % 2000 == 0)
			ASSERT_EQ(0, usleep(5000));
	}
	EXPECT_EQ(0, fetestexcept(FE_ALL_EXCEPT));
}

TEST(works_on_both_sides_of_every_kind_of_fork)
{
	pid_t (*const kinds[])(void) = { fork, _Fork, raw_fork };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		pid_t child;

		ASSERT_TRUE(finds_quick());
		child = kinds[i]();
		if (!child)
			_exit(!finds_quick());
		EXPECT_EQ(0, exit_status(child));
	}
	EXPECT_TRUE(finds_quick());
}

static int call_and_exec(void *unused __attribute__((unused)))
{
	for (int i = 0; i < 5000; i++)
		call(&hot, work);
	return execlp("true", "true", NULL);
}

TEST(survives_a_child_that_borrows_its_memory_and_execs)
{
	static char stack[1 << 16] __attribute__((aligned(16)));

	ASSERT_TRUE(finds_quick());
	EXPECT_EQ(0, exit_status(clone(call_and_exec, stack + sizeof(stack),
				       CLONE_VM | CLONE_VFORK | SIGCHLD, NULL)));
	EXPECT_TRUE(finds_quick());
}

TEST(works_in_a_daemon_that_closes_everything_and_confines_itself)
{
	pid_t child = fork();

	if (!child) {
		closefrom(0);
		/* With a second thread this would be EINVAL. A container may simply forbid it. */
		if (unshare(CLONE_NEWUSER | CLONE_NEWNS) && errno == EINVAL)
			_exit(2);
		if (chroot("/dev") && errno != EPERM)
			_exit(3);
		_exit(!finds_quick() || open("/", O_RDONLY) != 0);
	}
	EXPECT_EQ(0, exit_status(child));
}

TEST(makes_no_system_call_once_started)
{
	struct sock_filter only_exit[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
	};
	struct sock_fprog filter = { ARRAY_SIZE(only_exit), only_exit };
	unsigned int quick = 0;
	pid_t child = fork();

	if (!child) {
		if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
		    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
			_exit(2);
		for (int i = 0; i < 50000; i++)
			quick += call(&hot, work) == QUICK;
		_exit(!quick);
	}
	EXPECT_EQ(0, exit_status(child));
}

static sig_atomic_t interruptions;
static sigjmp_buf escape;

static void call_in_handler(int number __attribute__((unused)))
{
	for (int i = 0; i < 3; i++)
		call(&hot, nothing);
	__atomic_add_fetch(&interruptions, 1, __ATOMIC_RELAXED);
}

TEST(can_be_entered_by_a_signal_handler_at_any_moment)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };
	timer_t timer;

	signal(SIGUSR1, call_in_handler);
	ASSERT_EQ(0, timer_create(CLOCK_MONOTONIC, &event, &timer));
	timer_settime(timer, 0, &(struct itimerspec){ { 0, 200000 }, { 0, 200000 } }, NULL);
	while (__atomic_load_n(&interruptions, __ATOMIC_RELAXED) < 1000)
		ASSERT_GT(NR_VERSIONS, call(&hot, nothing));
	timer_delete(timer);
	EXPECT_TRUE(finds_quick());
}

static void jump_out(unsigned int version __attribute__((unused)))
{
	siglongjmp(escape, 1);
}

static void call_and_escape(void)
{
	if (!sigsetjmp(escape, 0))
		call(&hot, jump_out);
}

TEST(recovers_from_calls_that_never_return)
{
	for (int i = 0; i < 10000; i++)
		call_and_escape();
	EXPECT_TRUE(finds_quick());
}

static void coroutine(void)
{
	for (int i = 0; i < 30000; i++)
		call(&hot, work);
}

TEST(needs_under_a_kibibyte_of_stack)
{
	static unsigned char stack[1 << 16] __attribute__((aligned(16)));
	ucontext_t caller, callee;
	static size_t untouched;

	memset(stack, PAINT, sizeof(stack));
	getcontext(&callee);
	callee.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	callee.uc_link = &caller;
	makecontext(&callee, coroutine, 0);
	swapcontext(&caller, &callee);
	while (stack[untouched] == PAINT)
		untouched++;
	EXPECT_GT(STACK_LIMIT, sizeof(stack) - untouched);
}

static void *first_call(void *version)
{
	*(unsigned int *)version = call(&hot, nothing);
	return NULL;
}

TEST(ten_thousand_threads_leak_nothing_and_start_from_the_winner)
{
	unsigned long pages = 0;

	ASSERT_TRUE(finds_quick());
	run_for(0.1, &hot, work);
	for (int i = 0; i < 10000; i++) {
		unsigned int version;
		pthread_t thread;

		ASSERT_EQ(0, pthread_create(&thread, NULL, first_call, &version));
		pthread_join(thread, NULL);
		ASSERT_EQ(QUICK, version);
		pages = pages ?: mapped_pages();
	}
	EXPECT_EQ(pages, mapped_pages());
}

TEST_HARNESS_MAIN
