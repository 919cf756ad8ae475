// SPDX-License-Identifier: GPL-3.0-or-later
/* The handshake, and the mapping: what it refuses, and what becomes of it in a child. */
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "client/test.h"

static int hello_error(struct sbo_hello hello)
{
	int device = open(SBO_DEVICE_PATH, O_RDWR);

	must(device >= 0);
	return ioctl(device, SBO_IOC_HELLO, &hello) ? errno : 0;
}

static int mmap_error(int device, size_t size, int flags, off_t offset)
{
	void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, device, offset);

	return start == MAP_FAILED ? errno : 0;
}

TEST_F(sbo, hello_refuses_other_versions_sizes_and_flags)
{
	const size_t size = sizeof(struct sbo_hello);

	EXPECT_EQ(0, hello_error(VALID_HELLO));
	EXPECT_EQ(EPROTO, hello_error((struct sbo_hello){ .size = size, .abi = 2 }));
	EXPECT_EQ(EINVAL, hello_error((struct sbo_hello){ .size = size - 8, .abi = 1 }));
	EXPECT_EQ(EINVAL, hello_error((struct sbo_hello){ .size = size, .abi = 1, .flags = 1 }));
}

TEST_F(sbo, mmap_takes_only_whole_shared_slots_after_hello)
{
	struct sbo_hello hello;
	int device = device_open(&hello);
	size_t slot = hello.slot_size;

	EXPECT_EQ(EPROTO, mmap_error(open(SBO_DEVICE_PATH, O_RDWR), slot, MAP_SHARED, 0));
	EXPECT_EQ(EINVAL, mmap_error(device, slot, MAP_PRIVATE, 0));
	EXPECT_EQ(EINVAL, mmap_error(device, slot, MAP_SHARED, slot));
	EXPECT_EQ(EINVAL, mmap_error(device, slot + getpagesize(), MAP_SHARED, 0));
	EXPECT_EQ(EINVAL, mmap_error(device, (SBO_MAX_SLOTS + 1) * slot, MAP_SHARED, 0));
	EXPECT_EQ(0, mmap_error(device, SBO_MAX_SLOTS * slot, MAP_SHARED, 0));
}

TEST_F(sbo, a_touch_shows_settings_and_attaches_nothing)
{
	struct area area = area_map(SBO_MAX_SLOTS);
	struct sbo_page *page = area_slot(&area, SBO_MAX_SLOTS - 1);
	struct sbo_page first = page_read(page);

	EXPECT_EQ(SBO_STATE_DETACHED, first.state);
	EXPECT_EQ(SBO_POLICY_ID_ADAPTIVE, first.settings.policy);
	EXPECT_STREQ("instructions", first.names.counters[SBO_COUNTER_INSTRUCTIONS]);
	spin(4 * first.tick_ns);
	EXPECT_EQ(first.seq, page_read(page).seq);
	EXPECT_EQ(NULL, find_task(getpid()));
}

TEST_F(sbo, a_mapping_survives_attempts_to_split_move_or_drop_it)
{
	struct area area = area_map(2);
	struct sbo_page *page = area_slot(&area, 0);
	void *elsewhere = mmap(NULL, area.size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	page_attach(page);
	EXPECT_EQ(-1, munmap(area.start, area.slot_size));
	EXPECT_EQ(-1, mprotect(area.start, area.slot_size, PROT_READ));
	EXPECT_EQ(-1, madvise(area.start, area.size, MADV_DONTNEED));
	EXPECT_EQ(MAP_FAILED, mremap(area.start, area.size, 2 * area.size, MREMAP_MAYMOVE));
	EXPECT_EQ(MAP_FAILED, mremap(area.start, 0, area.size, MREMAP_MAYMOVE));
	EXPECT_EQ(MAP_FAILED, mremap(area.start, area.size, area.size,
				     MREMAP_MAYMOVE | MREMAP_FIXED, elsewhere));
	await_ticks(page, 2);
}

TEST_F(sbo, the_kernel_rings_no_doorbell_on_a_program_s_behalf)
{
	struct area area = area_map(2);
	struct sbo_page *page = area_slot(&area, 0);
	int ends[2];

	ASSERT_EQ(0, pipe(ends));
	ASSERT_EQ(0, mlockall(MCL_CURRENT));
	EXPECT_EQ(-1, write(ends[1], area.start + page->doorbell, 1));
	EXPECT_EQ(EFAULT, errno);
	EXPECT_EQ(SBO_STATE_DETACHED, page_state(page));
	EXPECT_EQ(NULL, find_task(getpid()));
}

static struct sbo_page *signalled_page;

static void ring_on_signal(int signal __attribute__((unused)))
{
	sbo_page_ring(signalled_page);
}

TEST_F(sbo, a_signal_handler_can_ring_an_untouched_slot)
{
	struct area area = area_map(1);

	signalled_page = area_slot(&area, 0);
	signal(SIGUSR1, ring_on_signal);
	raise(SIGUSR1);
	EXPECT_TRUE(page_reaches(signalled_page, SBO_STATE_ATTACHED));
}

/* Raw clone(), since no fork handler may be needed. */
static bool child_starts_afresh(struct sbo_page *page)
{
	uint32_t epoch = page_read(page).sample.epoch;
	pid_t child;

	page->notes.phase = SBO_PHASE_ID_ACTION;
	child = syscall(SYS_clone, SIGCHLD, NULL, NULL, NULL, NULL);
	if (!child) {
		must(page_state(page) == SBO_STATE_DETACHED && !page->notes.phase);
		page_attach(page);
		page->notes.phase = SBO_PHASE_ID_TRIAL;
		await_ticks(page, 2);
		_exit(0);
	}
	return child_succeeds(child) && page->notes.phase == SBO_PHASE_ID_ACTION &&
	       await_ticks(page, 1).epoch == epoch;
}

TEST_F(sbo, a_child_shares_nothing_with_its_parent)
{
	EXPECT_TRUE(child_starts_afresh(attach()));
}

TEST_F(sbo, keeponfork_does_not_hand_a_child_its_parent_s_pages)
{
	struct area area = area_map(1);

	page_attach(area_slot(&area, 0));
	ASSERT_EQ(0, madvise(area.start, area.size, MADV_KEEPONFORK));
	EXPECT_TRUE(child_starts_afresh(area_slot(&area, 0)));
}

TEST_HARNESS_MAIN
