// SPDX-License-Identifier: GPL-3.0-or-later
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/cli.h"
#include "common/files.h"
#include "common/symbols.h"
#include "runtime/sample_file.h"
#include "samples.h"

struct mapping {
	struct sbo_sample_module at;
	const struct module *module;
};

static void module_free(void *item)
{
	struct module *module = item;

	g_array_unref(module->symbols);
	records_free(module->records);
	g_free(module);
}

GHashTable *modules_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, module_free);
}

static int by_address(gconstpointer a, gconstpointer b)
{
	const struct code_symbol *left = a, *right = b;

	return (left->start > right->start) - (left->start < right->start);
}

static const struct module *load_module(GHashTable *modules, const char *path, GError **error)
{
	struct module *module = g_hash_table_lookup(modules, path);
	struct records *records;

	if (module)
		return module;
	records = records_read(path, error);
	if (!records)
		return NULL;
	module = g_new(struct module, 1);
	module->records = records;
	module->symbols = symbols_read(records);
	g_hash_table_insert(modules, g_strdup(path), module);
	if (records->list->len && !module->symbols->len) {
		g_autofree char *name = g_path_get_basename(path);

		set_error(error,
			  "%s has no symbols to profile by; make --build leave it unstripped",
			  name);
		return NULL;
	}
	for (unsigned int i = module->symbols->len; i--;)
		if (g_array_index(module->symbols, struct code_symbol, i).record < 0)
			g_array_remove_index_fast(module->symbols, i);
	g_array_sort(module->symbols, by_address);
	return module;
}

bool samples_create(const char *path, uint32_t interval_ns, uint64_t capacity, GError **error)
{
	struct sbo_sample_header header = { SBO_SAMPLE_FORMAT, interval_ns, capacity, 0 };
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	bool written;

	if (fd < 0)
		return file_error(error, "create", path);
	/* In a sparse file, a full disk would kill the program with SIGBUS. */
	errno = posix_fallocate(fd, 0, sizeof(header) + capacity * sizeof(*header.samples));
	written = !errno && write(fd, &header, sizeof(header)) == sizeof(header);
	if (!written)
		file_error(error, "write", path);
	close(fd);
	return written;
}

/* Fills @images, a table from image to an array of struct mapping. */
static bool read_mappings(const char *at, const char *end, GHashTable *modules, GHashTable *images,
			  GError **error)
{
	struct mapping mapping;

	while ((size_t)(end - at) >= sizeof(mapping.at)) {
		g_autofree char *path = NULL;
		GArray *mappings;

		memcpy(&mapping.at, at, sizeof(mapping.at));
		at += sizeof(mapping.at);
		if (mapping.at.path_size > (size_t)(end - at))
			break;
		path = g_strndup(at, mapping.at.path_size);
		at += mapping.at.path_size;
		mapping.module = load_module(modules, path, error);
		if (!mapping.module)
			return false;

		mappings = g_hash_table_lookup(images, GUINT_TO_POINTER(mapping.at.image));
		if (!mappings) {
			mappings = g_array_new(false, false, sizeof(mapping));
			g_hash_table_insert(images, GUINT_TO_POINTER(mapping.at.image), mappings);
		}
		g_array_append_val(mappings, mapping);
	}
	return true;
}

static int locate(const void *key, const void *item)
{
	const struct code_symbol *symbol = item;
	uint64_t address = *(const uint64_t *)key;

	return (address >= symbol->start + symbol->size) - (address < symbol->start);
}

/* Returns the position in the plan of the unit whose code is at @address, or 0. */
static unsigned int unit_at(const GArray *mappings, uint64_t address)
{
	for (unsigned int i = mappings ? mappings->len : 0; i--;) {
		const struct mapping *mapping = &g_array_index(mappings, struct mapping, i);
		const GArray *symbols = mapping->module->symbols;
		uint64_t in_file = address - mapping->at.bias;
		const struct code_symbol *symbol;
		const struct sbo_record *record;

		if (address < mapping->at.start || address >= mapping->at.end || !symbols->len)
			continue;
		symbol = bsearch(&in_file, symbols->data, symbols->len, sizeof(*symbol), locate);
		if (!symbol)
			return 0;
		record = mapping->module->records->list->pdata[symbol->record];
		return record->plan_index;
	}
	return 0;
}

/*
 * One version may inline what another calls, or turn a loop into a call of memcpy(). So time
 * outside all units belongs to the nearest that seems to have called it.
 */
static unsigned int unit_of_sample(const GArray *mappings, const struct sbo_sample *sample)
{
	unsigned int unit = unit_at(mappings, sample->pc);

	for (unsigned int i = 0; !unit && i < SBO_SAMPLE_STACK_WORDS; i++)
		unit = unit_at(mappings, sample->stack[i]);
	return unit;
}

static void add_samples(const struct sbo_sample_header *header, GHashTable *images,
			struct tally *tallies, unsigned int nr_tallies)
{
	uint64_t count = MIN(header->taken, header->capacity);

	for (uint64_t i = 0; i < count; i++) {
		const struct sbo_sample *sample = &header->samples[i];
		const GArray *mappings =
			g_hash_table_lookup(images, GUINT_TO_POINTER(sample->image));
		unsigned int unit = unit_of_sample(mappings, sample);
		struct tally *tally = &tallies[unit < nr_tallies ? unit : 0];
		double ns = (double)sample->cpu_ns * header->taken / count;

		tally->ns += ns;
		tally->squares += ns * ns;
	}
}

bool samples_read(const char *path, GHashTable *modules, struct tally *tallies,
		  unsigned int nr_tallies, GError **error)
{
	g_autoptr(GHashTable) images =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
	const struct sbo_sample_header *header;
	size_t size;

	if (!file)
		return false;
	header = (const void *)g_mapped_file_get_contents(file);
	size = g_mapped_file_get_length(file);
	if (size < sizeof(*header) ||
	    header->capacity > (size - sizeof(*header)) / sizeof(*header->samples))
		return set_error(error, "the program overwrote its samples in %s", path);
	if (!read_mappings((const char *)&header->samples[header->capacity],
			   (const char *)header + size, modules, images, error))
		return false;
	add_samples(header, images, tallies, nr_tallies);
	return true;
}
