// SPDX-License-Identifier: GPL-3.0-or-later
#include <fcntl.h>
#include <stddef.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "page.h"

#define PATIENCE (10 * SECOND)

int device_open(struct sbo_hello *hello)
{
	int device = open(SBO_DEVICE_PATH, O_RDWR | O_CLOEXEC);

	*hello = VALID_HELLO;
	must(device >= 0);
	must(!ioctl(device, SBO_IOC_HELLO, hello));
	return device;
}

struct area area_map(unsigned int slots)
{
	struct sbo_hello hello;
	int device = device_open(&hello);
	struct area area = { .slot_size = hello.slot_size, .size = slots * hello.slot_size };

	area.start = mmap(NULL, area.size, PROT_READ | PROT_WRITE, MAP_SHARED, device, 0);
	must(area.start != MAP_FAILED);
	close(device);
	return area;
}

void area_unmap(const struct area *area)
{
	must(!munmap(area->start, area->size));
}

struct sbo_page *area_slot(const struct area *area, unsigned int index)
{
	return (struct sbo_page *)(area->start + index * area->slot_size);
}

struct sbo_page page_read(const struct sbo_page *page)
{
	struct sbo_page copy = {};
	uint32_t seq;

	do {
		seq = __atomic_load_n(&page->seq, __ATOMIC_ACQUIRE);
		memcpy(&copy, page, offsetof(struct sbo_page, notes));
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
	} while (seq % 2 || seq != __atomic_load_n(&page->seq, __ATOMIC_RELAXED));
	return copy;
}

uint32_t page_state(const struct sbo_page *page)
{
	return __atomic_load_n(&page->state, __ATOMIC_ACQUIRE);
}

bool page_reaches(const struct sbo_page *page, enum sbo_state state)
{
	uint64_t deadline = clock_ns(CLOCK_MONOTONIC) + PATIENCE;

	/* Many short naps would look like a thread that does nothing but switch context. */
	for (uint64_t length = MS; page_state(page) != state; length += length / 2) {
		if (clock_ns(CLOCK_MONOTONIC) > deadline)
			return false;
		nap(length < 200 * MS ? length : 200 * MS);
	}
	return true;
}

void page_attach(const struct sbo_page *page)
{
	sbo_page_ring(page);
	must(page_reaches(page, SBO_STATE_ATTACHED));
}

struct sbo_page *attach(void)
{
	struct area area = area_map(1);

	page_attach(area_slot(&area, 0));
	return area_slot(&area, 0);
}

struct sbo_sample await_ticks(const struct sbo_page *page, unsigned int count)
{
	uint64_t deadline = clock_ns(CLOCK_THREAD_CPUTIME_ID) + PATIENCE;
	uint64_t target = page_read(page).sample.ticks + count;

	while (__atomic_load_n(&page->sample.ticks, __ATOMIC_RELAXED) < target) {
		spin(US);
		must(clock_ns(CLOCK_THREAD_CPUTIME_ID) < deadline);
	}
	return page_read(page).sample;
}

void page_announce(struct sbo_page *page, const struct sbo_choice *choice)
{
	uint32_t head = page->notes.head;

	page->notes.ring[head % SBO_RING_SIZE] = *choice;
	__atomic_store_n(&page->notes.head, head + 1, __ATOMIC_RELEASE);
}

struct child_order {
	uid_t user;
	bool dumpable;
	int ready[2];
};

static void attach_and_spin(void *data)
{
	const struct child_order *order = data;
	struct area area = area_map(1);

	become(order->user);
	prctl(PR_SET_DUMPABLE, order->dumpable);
	page_attach(area_slot(&area, 0));
	await_ticks(area_slot(&area, 0), 1);
	must(write(order->ready[1], "", 1) == 1);
	spin_forever(NULL);
}

pid_t start_attached_child(uid_t user, bool dumpable)
{
	struct child_order order = { .user = user, .dumpable = dumpable };
	pid_t child;
	char byte;

	must(!pipe(order.ready));
	child = start_child(attach_and_spin, &order);
	close(order.ready[1]);
	must(read(order.ready[0], &byte, 1) == 1);
	close(order.ready[0]);
	return child;
}
