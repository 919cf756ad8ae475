// SPDX-License-Identifier: GPL-3.0-or-later
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include <gelf.h>

#include "cli.h"
#include "records.h"

static const char *const x86_64_isa_names[] = { SBO_ISA_NAMES_X86_64 };
static const char *const aarch64_isa_names[] = { SBO_ISA_NAMES_AARCH64 };

static bool record_is_sound(const struct sbo_record *record)
{
	const char *last_nul = memrchr(record, '\0', record->size);
	uint32_t last;

	if (record->size < sizeof(*record) || !last_nul || record->nr_versions > SBO_MAX_VERSIONS ||
	    record->nr_versions * sizeof(record->versions[0]) > record->size - sizeof(*record))
		return false;

	last = last_nul - (const char *)record;
	if (record->name > last || record->symbol > last || record->file > last ||
	    record->note > last)
		return false;
	for (uint32_t i = 0; i < record->nr_versions; i++) {
		const struct sbo_record_version *version = &record->versions[i];

		if (version->name > last || version->recipe > last || version->scenarios > last ||
		    version->isa >= SBO_NR_ISA_LEVELS)
			return false;
	}
	for (int level = 0; level < SBO_NR_ISA_LEVELS; level++) {
		if (record->start[level] >= MAX(record->nr_versions, 1))
			return false;
	}
	return true;
}

static bool is_repeat(GHashTable *comdats, const struct sbo_record *record)
{
	return (record->flags & SBO_RECORD_COMDAT) &&
	       !g_hash_table_add(comdats, (char *)sbo_record_string(record, record->symbol));
}

static bool read_section(struct records *records, GHashTable *comdats, const Elf_Data *data)
{
	const char *next = data->d_buf;
	size_t left = data->d_size;

	while (left >= SBO_RECORD_ALIGN) {
		g_autofree struct sbo_record *record = NULL;
		uint32_t size;

		memcpy(&size, next, sizeof(size));
		if (size % SBO_RECORD_ALIGN || size > left)
			return false;
		left -= size ?: SBO_RECORD_ALIGN;
		next += size ?: SBO_RECORD_ALIGN;
		if (!size)
			continue;

		/* A copy is aligned, wherever the section lies in the file. */
		record = g_malloc0(MAX(size, sizeof(*record)));
		memcpy(record, next - size, size);
		if (record->abi != SBO_RECORD_ABI)
			records->nr_foreign++;
		else if (!record_is_sound(record))
			return false;
		else if (!is_repeat(comdats, record))
			g_ptr_array_add(records->list, g_steal_pointer(&record));
	}
	return !left;
}

static bool read_sections(struct records *records)
{
	g_autoptr(GHashTable) comdats = g_hash_table_new(g_str_hash, g_str_equal);
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(records->elf, &names))
		return false;
	while ((section = elf_nextscn(records->elf, section))) {
		const Elf_Data *data;
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header))
			return false;
		if (header.sh_type != SHT_PROGBITS ||
		    g_strcmp0(elf_strptr(records->elf, names, header.sh_name), SBO_RECORD_SECTION))
			continue;
		data = elf_rawdata(section, NULL);
		if (!data || !read_section(records, comdats, data))
			return false;
	}
	return true;
}

static bool read_file(struct records *records, const char *path, GError **error)
{
	GElf_Ehdr header;

	records->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (records->fd < 0)
		return set_error(error, "cannot open %s: %s", path, g_strerror(errno));

	elf_version(EV_CURRENT);
	records->elf = elf_begin(records->fd, ELF_C_READ, NULL);
	if (!records->elf || !gelf_getehdr(records->elf, &header))
		return set_error(error, "%s is not an ELF executable, shared library or object",
				 path);
	records->isa_names = header.e_machine == EM_AARCH64 ? aarch64_isa_names : x86_64_isa_names;

	/* libelf takes a file that ends before its section headers for one that has none. */
	if ((header.e_shoff && !elf_nextscn(records->elf, NULL)) || !read_sections(records))
		return set_error(error, "%s is damaged or cut short; build it again", path);
	return true;
}

struct records *records_read(const char *path, GError **error)
{
	struct records *records = g_new0(struct records, 1);

	records->list = g_ptr_array_new_with_free_func(g_free);
	if (read_file(records, path, error))
		return records;
	records_free(records);
	return NULL;
}

void records_free(struct records *records)
{
	if (!records)
		return;
	g_ptr_array_unref(records->list);
	elf_end(records->elf);
	if (records->fd >= 0)
		close(records->fd);
	g_free(records);
}
