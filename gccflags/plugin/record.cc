// SPDX-License-Identifier: GPL-3.0-or-later
/* Emits a function's record and cell, as <sbo/record.h> lays them out. */

#include "plugin.h"

static const char *name_of(const version *made)
{
	return made->wanted ? made->wanted->name : "base";
}

/* A level starts as the one below does, unless the plan names a version that it can run. */
unsigned int start_version(const root *function, unsigned int level)
{
	const char *name = function->wanted->start[level];

	for (unsigned int i = 0; name && i < function->nr_versions; i++)
		if (!strcmp(name_of(&function->versions[i]), name) &&
		    function->versions[i].isa <= level)
			return i;
	return level ? start_version(function, level - 1) : 0;
}

static uint16_t flags_of(const root *function)
{
	uint16_t flags = 0;

	if (settings.alternate)
		flags |= SBO_RECORD_ALTERNATE;
	if (function->wanted->fixed)
		flags |= SBO_RECORD_FIXED;
	for (const char *start : function->wanted->start)
		if (start)
			flags |= SBO_RECORD_TRAINED;
	if (DECL_COMDAT(function->node->decl))
		flags |= SBO_RECORD_COMDAT;
	return flags;
}

/* Appends the words as one string, with @profile after them if there is one. */
static uint32_t append_words(vec<char> *bytes, const sbo_words *words, const char *profile)
{
	char *text = xstrdup("");

	sbo_for_each(word, words)
		text = reconcat(text, text, *text ? " " : "", *word, NULL);
	if (profile)
		text = reconcat(text, text, *text ? " " : "", "profile ", profile, NULL);

	uint32_t offset = append_string(bytes, text);

	free(text);
	return offset;
}

static sbo_record_version describe(const root *function, const version *made, vec<char> *bytes)
{
	static const sbo_plan_version base = {};
	const sbo_plan_version *wanted = made->wanted ?: &base;
	double gain = made->wanted ? wanted->gain : flags_of(function) & SBO_RECORD_TRAINED ? 1 : 0;
	sbo_record_version entry = {};

	entry.name = append_string(bytes, name_of(made));
	entry.recipe = append_words(bytes, &wanted->presets, wanted->profile);
	entry.scenarios = append_words(
		bytes, made->wanted ? &wanted->scenarios : &function->wanted->base_scenarios, NULL);
	entry.gain_permille = (uint16_t)MIN(lround(gain * 1000), UINT16_MAX);
	entry.isa = made->isa;
	return entry;
}

static tree emit_cell(tree record)
{
	tree type = build_array_type_nelts(ptr_type_node, sizeof(sbo_cell) / sizeof(void *));
	tree initial = build_constructor_single(
		type, size_zero_node, build_fold_addr_expr_with_type(record, ptr_type_node));

	TREE_STATIC(initial) = 1;
	return section_variable(SBO_CELL_SECTION, type, initial, false);
}

tree emit_record(const root *function)
{
	tree decl = function->node->decl;
	sbo_record_version entries[SBO_MAX_VERSIONS];
	size_t entries_size = function->nr_versions * sizeof(*entries);
	sbo_record header = {};
	auto_vec<char> bytes;

	if (why_machine_is_unsupported())
		return NULL_TREE;
	bytes.safe_grow_cleared(sizeof(header) + entries_size);
	header.abi = SBO_RECORD_ABI;
	header.flags = flags_of(function);
	header.name = append_string(&bytes, lang_hooks.decl_printable_name(decl, 1));
	header.symbol = strcmp(&bytes[header.name], symbol_of(decl)) != 0 ?
				append_string(&bytes, symbol_of(decl)) :
				header.name;
	/* Without its folder, the file's name is the same wherever the project is built. */
	header.file = append_string(&bytes, function->wanted->file ?:
						    lbasename(DECL_SOURCE_FILE(decl) ?: ""));
	header.note = append_string(&bytes, function->note ?: "");
	header.share_ppm = lround(function->wanted->share * 10000);
	header.plan_index = function->plan_index;
	for (unsigned int level = 0; level < SBO_NR_ISA_LEVELS; level++)
		header.start[level] = start_version(function, level);
	header.nr_versions = function->nr_versions;
	for (unsigned int i = 0; i < function->nr_versions; i++)
		entries[i] = describe(function, &function->versions[i], &bytes);
	pad_bytes(&bytes, SBO_RECORD_ALIGN);
	header.size = bytes.length();
	memcpy(&bytes[0], &header, sizeof(header));
	memcpy(&bytes[sizeof(header)], entries, entries_size);

	tree record = section_bytes(SBO_RECORD_SECTION, bytes, true);

	return function->nr_versions ? emit_cell(record) : NULL_TREE;
}
