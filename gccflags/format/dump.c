// SPDX-License-Identifier: GPL-3.0-or-later

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dump.h"
#include "profile.h"

/* An entry ends in a NUL, so every offset inside it is a string. */
static char *copy_string(const struct sbo_dump_entry *entry, uint32_t offset)
{
	return offset && offset < entry->entry_size ? sbo_strdup((const char *)entry + offset) :
						      NULL;
}

static bool is_whole(const struct sbo_dump_entry *entry, size_t available)
{
	uint64_t needed = sizeof(*entry);

	if (available < needed || entry->magic != SBO_DUMP_MAGIC)
		return false;
	needed += (uint64_t)entry->nr_counts * (sizeof(uint64_t) + sizeof(uint32_t)) +
		  (uint64_t)entry->nr_arguments * sizeof(struct sbo_dump_argument) +
		  (uint64_t)entry->nr_calls * sizeof(struct sbo_dump_call);
	return entry->entry_size > needed && entry->entry_size <= available &&
	       !(entry->entry_size % SBO_DUMP_ALIGN) && entry->nr_counts && entry->symbol &&
	       entry->symbol < entry->entry_size && !((const char *)entry)[entry->entry_size - 1];
}

static void add_entry(struct sbo_profile *profile, const struct sbo_dump_entry *entry)
{
	const uint64_t *counts = (const void *)(entry + 1);
	const struct sbo_dump_argument *arguments = (const void *)(counts + entry->nr_counts);
	const uint32_t *costs = (const void *)(arguments + entry->nr_arguments);
	const struct sbo_dump_call *calls = (const void *)(costs + entry->nr_counts);
	struct sbo_profile_function *function;

	if (!counts[0])
		return;
	function = sbo_push(&profile->functions);
	function->symbol = copy_string(entry, entry->symbol);
	function->file = copy_string(entry, entry->file);
	function->refusal = copy_string(entry, entry->refusal);
	function->checksum = entry->checksum;
	function->flags = entry->flags;
	function->size = entry->size;
	for (uint32_t i = 0; i < entry->nr_counts; i++) {
		*sbo_push(&function->counts) = counts[i];
		function->cost += (double)counts[i] * costs[i];
	}
	for (uint32_t i = 0; i < entry->nr_arguments; i++)
		for (int j = 0; j < SBO_DUMP_CANDIDATES; j++)
			sbo_profile_add_value(function, (unsigned int)arguments[i].position,
					      arguments[i].values[j], arguments[i].counts[j]);
	for (uint32_t i = 0; i < entry->nr_calls; i++)
		if (calls[i].counter < entry->nr_counts && calls[i].symbol < entry->entry_size)
			sbo_profile_add_call(function, (const char *)entry + calls[i].symbol,
					     counts[calls[i].counter], calls[i].same_file);
}

static bool add_entries(struct sbo_profile *profile, const char *bytes, size_t size)
{
	for (size_t offset = 0; offset + SBO_DUMP_ALIGN <= size;) {
		const struct sbo_dump_entry *entry = (const void *)(bytes + offset);

		if (!entry->magic) {
			offset += SBO_DUMP_ALIGN;
			continue;
		}
		if (!is_whole(entry, size - offset))
			return false;
		add_entry(profile, entry);
		offset += entry->entry_size;
	}
	return true;
}

char *sbo_profile_add_dump(struct sbo_profile *profile, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	void *bytes = MAP_FAILED;
	char *error = NULL;
	struct stat status;

	if (fd >= 0 && !fstat(fd, &status))
		bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED) {
		error = sbo_printf("cannot read the counts in %s: %s", path, strerror(errno));
	} else {
		if (!add_entries(profile, bytes, status.st_size))
			error = sbo_printf(
				"the counts in %s are damaged; check the free disk space, and that the program does not write out of bounds",
				path);
		munmap(bytes, status.st_size);
	}
	if (fd >= 0)
		close(fd);
	sbo_profile_sort(profile);
	return error;
}
