// SPDX-License-Identifier: GPL-3.0-or-later
#include <string.h>

#include <gelf.h>

#include "symbols.h"

/**
 * struct reader - the state of one pass over the symbols
 * @records: the ELF file
 * @owners: from a key_*() string to the index of a record, plus one
 * @file: the source file of the local symbols that are being read, or ""
 */
struct reader {
	const struct records *records;
	GHashTable *owners;
	const char *file;
};

/* Static functions of one name differ in @file. GCC's own suffixes are dropped. */
static char *key_symbol(const char *symbol, const char *file)
{
	const char *slash = strrchr(file, '/');
	size_t length = strcspn(symbol, ".");
	const char *part = symbol + length;

	/* A part that GCC split off a function is versioned in its own right. */
	if (g_str_has_prefix(part, ".part."))
		length += strlen(".part.") + strcspn(part + strlen(".part."), ".");
	return g_strdup_printf("%.*s/%s", (int)length, symbol, slash ? slash + 1 : file);
}

static char *key_plan(guint64 position)
{
	return g_strdup_printf("%" G_GUINT64_FORMAT, position);
}

static void index_records(struct reader *reader)
{
	for (guint i = 0; i < reader->records->list->len; i++) {
		const struct sbo_record *record = reader->records->list->pdata[i];
		const char *symbol = sbo_record_string(record, record->symbol);
		const char *file = sbo_record_string(record, record->file);
		gpointer owner = GUINT_TO_POINTER(i + 1);

		if (!record->nr_versions)
			continue;
		g_hash_table_insert(reader->owners, key_symbol(symbol, file), owner);
		g_hash_table_insert(reader->owners, key_symbol(symbol, ""), owner);
		if (record->plan_index)
			g_hash_table_insert(reader->owners, key_plan(record->plan_index), owner);
	}
}

static int take_owner(const struct reader *reader, char *key)
{
	int owner = GPOINTER_TO_INT(g_hash_table_lookup(reader->owners, key));

	g_free(key);
	return owner - 1;
}

static int owner_by_name(const struct reader *reader, const char *symbol)
{
	int owner = take_owner(reader, key_symbol(symbol, reader->file));

	return owner >= 0 ? owner : take_owner(reader, key_symbol(symbol, ""));
}

static int version_index(const struct sbo_record *record, const char *name)
{
	for (uint32_t i = 0; i < record->nr_versions; i++) {
		char spelled[SBO_NAME_SIZE];

		g_strlcpy(spelled, sbo_record_string(record, record->versions[i].name),
			  sizeof(spelled));
		if (!strcmp(g_strdelimit(spelled, "-", '_'), name))
			return (int)i;
	}
	return -1;
}

static void classify(const struct reader *reader, const char *name, struct code_symbol *code)
{
	const char *infix = strstr(name, SBO_SYMBOL_INFIX);
	g_auto(GStrv) parts = infix ? g_strsplit(infix + strlen(SBO_SYMBOL_INFIX), ".", 3) : NULL;
	guint64 position;

	code->version = -1;
	if (!parts || !parts[0]) {
		code->record = owner_by_name(reader, name);
		if (code->record >= 0 || strstr(name, SBO_SYMBOL_SLOW))
			code->kind = CODE_TRAMPOLINE;
		return;
	}
	if (parts[1] && g_ascii_string_to_unsigned(parts[1], 10, 0, G_MAXUINT32, &position, NULL)) {
		code->kind = CODE_CALLEE;
		code->record = take_owner(reader, key_plan(position));
	} else {
		code->kind = CODE_VERSION;
		code->record = owner_by_name(reader, name);
	}
	if (code->record >= 0)
		code->version = version_index(reader->records->list->pdata[code->record], parts[0]);
}

static void read_table(struct reader *reader, Elf_Scn *section, size_t names, GArray *symbols)
{
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(reader->records->elf, names, symbol.st_name);
		struct code_symbol code = {
			.start = symbol.st_value,
			.size = symbol.st_size,
			.section = symbol.st_shndx,
		};

		if (!name)
			continue;
		if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
			reader->file = name;
		else if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
			reader->file = "";
		if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size) {
			classify(reader, name, &code);
			g_array_append_val(symbols, code);
		}
	}
}

GArray *symbols_read(const struct records *records)
{
	g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GArray *symbols = g_array_new(false, false, sizeof(struct code_symbol));
	struct reader reader = { records, owners, "" };
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	index_records(&reader);
	while ((section = elf_nextscn(records->elf, section)) && gelf_getshdr(section, &header))
		if (header.sh_type == SHT_SYMTAB)
			read_table(&reader, section, header.sh_link, symbols);
	return symbols;
}

uint64_t symbols_text_size(const struct records *records)
{
	Elf_Scn *section = NULL;
	uint64_t size = 0;
	GElf_Shdr header;

	while ((section = elf_nextscn(records->elf, section)) && gelf_getshdr(section, &header))
		if (header.sh_flags & SHF_EXECINSTR)
			size += header.sh_size;
	return size;
}
