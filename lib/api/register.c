// SPDX-License-Identifier: MIT
/* Hand-written versions. Registering makes the record that the plugin would have made. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <sbo/parse.h>

#include "api.h"

#define MAX_TEXT 4096

/* Ends the record, so that it lives and goes with the module's copy of that. */
struct tail {
	struct sbo_cell cell;
	sbo_code code[SBO_MAX_VERSIONS];
};

static bool fits(const char *text)
{
	return !text || strnlen(text, MAX_TEXT) < MAX_TEXT;
}

static bool can_be_pinned(const char *name)
{
	char policy[sizeof("pin:") + SBO_NAME_SIZE] = "pin:";
	struct sbo_settings settings;

	return name && !sbo_parse_policy(strncat(policy, name, SBO_NAME_SIZE), &settings);
}

static bool are_valid(const struct sbo_version *versions, size_t nr_versions)
{
	for (size_t i = 0; i < nr_versions; i++) {
		const struct sbo_version *version = &versions[i];
		unsigned int isa = 0;

		if (!version->code || !can_be_pinned(version->name) || !fits(version->scenarios))
			return false;
		if (version->isa && sbo_parse_isa(version->isa, &isa))
			return false;
		/* The first runs whenever no other can. */
		if (!i && isa)
			return false;
		for (size_t j = 0; j < i; j++) {
			if (strcmp(versions[j].name, version->name) == 0)
				return false;
		}
	}
	return true;
}

static uint32_t add_string(struct sbo_record *record, const char *text)
{
	char *start = (char *)record + record->size;

	record->size += stpcpy(start, text ?: "") + 1 - start;
	return start - (char *)record;
}

static struct tail *tail_of(const struct sbo_record *record)
{
	return (struct tail *)((char *)record + record->size) - 1;
}

static struct sbo_record *make_record(const char *name, const struct sbo_version *versions,
				      size_t nr_versions)
{
	size_t head_size = offsetof(struct sbo_record, versions[nr_versions]);
	size_t text_size = (nr_versions + 1) * (SBO_NAME_SIZE + MAX_TEXT);
	struct sbo_record *record = calloc(1, head_size + text_size + sizeof(struct tail));

	if (!record)
		return NULL;
	record->size = head_size;
	record->abi = SBO_RECORD_ABI;
	record->nr_versions = nr_versions;
	record->name = record->symbol = add_string(record, name);
	record->file = record->note = add_string(record, NULL);
	for (size_t i = 0; i < nr_versions; i++) {
		struct sbo_record_version *version = &record->versions[i];
		unsigned int isa = 0;

		if (versions[i].isa)
			sbo_parse_isa(versions[i].isa, &isa);
		version->isa = isa;
		version->name = version->recipe = add_string(record, versions[i].name);
		version->scenarios = add_string(record, versions[i].scenarios);
	}
	record->size = align_up(record->size, SBO_RECORD_ALIGN) + sizeof(struct tail);
	for (size_t i = 0; i < nr_versions; i++)
		tail_of(record)->code[i] = versions[i].code;
	return record;
}

static int add_function(struct sbo_function **function, const char *name,
			const struct sbo_version *versions, size_t nr_versions)
{
	struct sbo_record *record = make_record(name, versions, nr_versions);
	struct sbo_cell cell = { .record = record };
	struct sbo_module *module = NULL;

	if (record && sbo_get_runtime())
		module = sbo_module_create(&cell, 1, true);
	free(record);
	if (!module)
		return -ENOMEM;
	module->functions->cell = &tail_of(module->functions->menu.record)->cell;
	module->functions->cell->version = cell.version;
	*function = module->functions;
	return 0;
}

int sbo_register(struct sbo_function **function, const char *name,
		 const struct sbo_version *versions, size_t nr_versions)
{
	int saved_errno = errno, result;

	if (nr_versions > SBO_MAX_VERSIONS)
		return -E2BIG;
	if (!function || !name || !*name || !fits(name) || !versions || !nr_versions ||
	    !are_valid(versions, nr_versions))
		return -EINVAL;
	result = add_function(function, name, versions, nr_versions);
	errno = saved_errno;
	return result;
}

/* The trampoline's protocol. Each registered function has slots of its own. */
static uint64_t enter(struct sbo_function *function)
{
	uint32_t index = sbo_tls.spare - 1;

	if (index < function->module->max_threads) {
		const struct sbo_thread *thread = &sbo_copy.runtime->threads[index];
		struct sbo_function_state *state = sbo_state_of(function, index);
		const struct sbo_page *page = __atomic_load_n(&thread->page, __ATOMIC_RELAXED);

		if (state->epoch == __atomic_load_n(&thread->epoch, __ATOMIC_RELAXED) &&
		    (!page || __atomic_load_n(&page->seq, __ATOMIC_RELAXED) == thread->seq) &&
		    --state->slot.countdown >= 0)
			return state->slot.version;
	}
	return sbo_function_enter(function);
}

struct sbo_call sbo_begin(struct sbo_function *function)
{
	const struct tail *tail = (const struct tail *)function->cell;
	uint64_t token = enter(function);

	return (struct sbo_call){ tail->code[token & SBO_TOKEN_VERSION_MASK], token };
}

void sbo_end(struct sbo_function *function, struct sbo_call call, uint64_t work)
{
	uint32_t index = sbo_tls.spare - 1;

	if (index < SBO_MAX_THREADS)
		sbo_copy.runtime->threads[index].oaaao.current.work += work;
	if (call.token > SBO_TOKEN_VERSION_MASK)
		sbo_function_leave(function, call.token, &(uint64_t){ work });
}
