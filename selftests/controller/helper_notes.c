// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * helper_notes FUNCTION SWITCHES FAULTS: a thread whose page says just what a test
 * expects. It runs "v3" of FUNCTION, and on each tick it notes SWITCHES switches
 * and takes FAULTS page faults.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/sbo.h>

static struct sbo_page *map_slot(void)
{
	struct sbo_hello hello = { .size = sizeof(hello), .abi = SBO_ABI_VERSION };
	int fd = open(SBO_DEVICE_PATH, O_RDWR);
	void *slot;

	if (fd < 0 || ioctl(fd, SBO_IOC_HELLO, &hello))
		err(1, SBO_DEVICE_PATH);
	slot = mmap(NULL, hello.slot_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (slot == MAP_FAILED)
		err(1, "mmap");
	return slot;
}

static void note(struct sbo_page *page, const char *function, long switches)
{
	struct sbo_notes *notes = &page->notes;
	struct sbo_choice choice = { .version = "v3", .gain_permille = 1750, .switches = 3 };

	snprintf(choice.function, sizeof(choice.function), "%s", function);
	notes->policy = page->settings.policy;
	notes->phase = SBO_PHASE_ID_ACTION;
	notes->choices[0] = choice;
	notes->nr_choices = 1;
	while (switches--) {
		notes->ring[notes->head % SBO_RING_SIZE] = choice;
		__atomic_store_n(&notes->head, notes->head + 1, __ATOMIC_RELEASE);
	}
}

static void take_faults(long count)
{
	while (count--) {
		void *memory = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		*(volatile char *)memory = 1;
		munmap(memory, 1);
	}
}

int main(int argc, char **argv)
{
	struct sbo_page *page;

	if (argc != 4)
		errx(2, "expected FUNCTION SWITCHES FAULTS");
	page = map_slot();
	for (;;) {
		__u32 seq = __atomic_load_n(&page->seq, __ATOMIC_ACQUIRE);

		if (page->state == SBO_STATE_DETACHED)
			sbo_page_ring(page);
		note(page, argv[1], strtol(argv[2], NULL, 10));
		take_faults(strtol(argv[3], NULL, 10));
		while (seq == __atomic_load_n(&page->seq, __ATOMIC_RELAXED))
			;
	}
}
