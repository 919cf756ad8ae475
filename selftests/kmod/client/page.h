/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The device, as the UAPI header describes it. Nothing here comes from libsbo. */
#ifndef CLIENT_PAGE_H
#define CLIENT_PAGE_H

#include <linux/sbo.h>

#include "process.h"

#define VALID_HELLO ((struct sbo_hello){ .size = sizeof(struct sbo_hello), .abi = SBO_ABI_VERSION })

struct area {
	char *start;
	size_t slot_size;
	size_t size;
};

/* Opens the device and shakes hands. */
int device_open(struct sbo_hello *hello);
struct area area_map(unsigned int slots);
void area_unmap(const struct area *area);
struct sbo_page *area_slot(const struct area *area, unsigned int index);

/* A consistent copy of all but the notes. */
struct sbo_page page_read(const struct sbo_page *page);
uint32_t page_state(const struct sbo_page *page);
/* Sleeps for up to ten seconds. */
bool page_reaches(const struct sbo_page *page, enum sbo_state state);
void page_attach(const struct sbo_page *page);
/* Maps a slot of its own, and attaches the caller to it. */
struct sbo_page *attach(void);
/* Spins, and returns the sample of the last of them. */
struct sbo_sample await_ticks(const struct sbo_page *page, unsigned int count);
void page_announce(struct sbo_page *page, const struct sbo_choice *choice);

/* A child that is attached and spinning by the time this returns. */
pid_t start_attached_child(uid_t user, bool dumpable);

#endif
