// SPDX-License-Identifier: MIT
/* Laying out the state of a set of cells. */
#include <string.h>

#include "log.h"

/* A module with very many functions serves fewer threads, rather than reserve more than this. */
#define MAX_AREAS_SIZE (256UL << 20)

static bool is_readable(const struct sbo_record *record)
{
	return record && record->abi == SBO_RECORD_ABI && record->nr_versions &&
	       record->nr_versions <= SBO_MAX_VERSIONS;
}

static size_t tally_size(const struct sbo_record *record)
{
	return sizeof(struct sbo_tally) + record->nr_versions * sizeof(struct sbo_burst);
}

/* Functions can share a slot only if each version number means the same to both. */
static bool can_follow(const struct sbo_menu *menu, const struct sbo_menu *leader)
{
	const struct sbo_record *a = menu->record, *b = leader->record;

	if (a->nr_versions != b->nr_versions || menu->usable != leader->usable)
		return false;
	for (unsigned int i = 0; i < a->nr_versions; i++) {
		if (strcmp(sbo_record_string(a, a->versions[i].name),
			   sbo_record_string(b, b->versions[i].name)) != 0)
			return false;
	}
	return true;
}

static void join_alternates(struct sbo_function *function)
{
	struct sbo_function *other;

	for (other = function->module->functions; other < function; other++) {
		if (other->state_offset && other->menu.record->flags & SBO_RECORD_ALTERNATE &&
		    can_follow(&function->menu, &other->menu)) {
			function->leader = other;
			function->state_offset = other->state_offset;
			function->follower = other->follower;
			other->follower = function;
			return;
		}
	}
}

static void add_functions(struct sbo_module *module, struct sbo_cell *cells, char *copies)
{
	struct sbo_runtime *runtime = sbo_copy.runtime;
	uint32_t state_offset = sizeof(struct sbo_area), tally_offset = 0;

	for (unsigned int i = 0; i < module->nr_functions; i++) {
		struct sbo_function *function = &module->functions[i];
		const struct sbo_record *record = cells[i].record;

		function->module = module;
		function->cell = &cells[i];
		if (!is_readable(record))
			continue;
		if (copies) {
			record = memcpy(copies, record, record->size);
			copies += record->size;
		}
		sbo_menu_init(&function->menu, record, runtime->isa);
		function->id = __atomic_fetch_add(&runtime->nr_functions, 1, __ATOMIC_RELAXED);
		function->learned = SBO_NO_VERSION;
		function->leader = function;
		function->tally_offset = tally_offset;
		tally_offset += tally_size(record);
		if (record->flags & SBO_RECORD_FIXED)
			continue;
		if (record->flags & SBO_RECORD_ALTERNATE)
			join_alternates(function);
		if (!function->state_offset) {
			function->state_offset = state_offset;
			state_offset += sizeof(struct sbo_function_state);
		}
		cells[i].slot_offset = function->state_offset;
	}
}

/* Sets the version that runs wherever a thread has no state to go by. */
void sbo_module_fix(struct sbo_module *module, const struct sbo_settings *settings)
{
	struct sbo_view view = { .settings = settings };

	for (unsigned int i = 0; i < module->nr_functions; i++) {
		struct sbo_function *function = &module->functions[i];
		struct sbo_order order = function->fixed;

		view.menu = &function->menu;
		if (!view.menu->record)
			continue;
		if (settings->policy == SBO_POLICY_ID_ROTATE)
			sbo_rotate_step(&view, &order);
		else
			sbo_fixed_step(&view, &order);
		if (settings->policy == SBO_POLICY_ID_ADAPTIVE &&
		    function->learned != SBO_NO_VERSION)
			sbo_order_steady(&order, function->learned, SBO_REASON_INHERITED);
		/* Every thread's fast path reads these lines, so write only what is new. */
		if (order.version != function->cell->version ||
		    order.reason != function->fixed.reason) {
			function->fixed = order;
			__atomic_store_n(&function->cell->version, order.version, __ATOMIC_RELAXED);
		}
	}
}

struct sbo_module *sbo_module_create(struct sbo_cell *cells, size_t nr_cells, bool copy_records)
{
	struct sbo_runtime *runtime = sbo_copy.runtime;
	size_t head_size = sizeof(struct sbo_module) + nr_cells * sizeof(struct sbo_function);
	size_t area_size = sizeof(struct sbo_area), records_size = 0, tallies_size = 0;
	size_t max_threads, areas_at, tallies_at, size;
	struct sbo_module *module;

	/* A report may be written after the records have been unloaded. */
	copy_records |= !!runtime->log;
	for (size_t i = 0; i < nr_cells; i++) {
		const struct sbo_record *record = cells[i].record;

		if (!is_readable(record))
			continue;
		if (!(record->flags & SBO_RECORD_FIXED))
			area_size += sizeof(struct sbo_function_state);
		if (copy_records)
			records_size += record->size;
		if (runtime->log)
			tallies_size += tally_size(record);
	}
	area_size = align_up(area_size, SBO_CACHE_LINE);
	tallies_size = align_up(tallies_size, SBO_CACHE_LINE);
	max_threads = clamp(MAX_AREAS_SIZE / area_size, 1, SBO_MAX_THREADS);
	areas_at = align_up(head_size + records_size, SBO_CACHE_LINE);
	tallies_at = align_up(areas_at + max_threads * area_size, SBO_LARGEST_PAGE);
	size = tallies_at + max_threads * tallies_size;

	module = sbo_map(size);
	if (!module)
		return NULL;
	module->size = size;
	module->areas = (char *)module + areas_at;
	module->area_size = area_size;
	module->max_threads = max_threads;
	module->nr_functions = nr_cells;
	if (runtime->log) {
		module->tallies = (char *)module + tallies_at;
		module->tallies_size = tallies_size;
		sbo_wipe_on_fork(module->tallies, size - tallies_at);
	}
	add_functions(module, cells, copy_records ? (char *)module + head_size : NULL);
	sbo_module_fix(module, &runtime->settings);

	while (!__atomic_compare_exchange_n(&sbo_copy.modules, &module->next, module, false,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		;
	return module;
}
