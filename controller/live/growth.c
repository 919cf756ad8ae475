// SPDX-License-Identifier: GPL-3.0-or-later
#include <string.h>

#include <gelf.h>

#include "growth.h"

/**
 * struct census - the state of one pass over the symbols
 * @growth: the result
 * @records: the file
 * @owners: from a key_*() string to the index of a record, plus one
 * @counted: the addresses seen so far, because the linker may fold identical functions
 * @file: the source file of the local symbols that are being read
 */
struct census {
	struct growth *growth;
	const struct records *records;
	GHashTable *owners;
	GHashTable *counted;
	const char *file;
};

/* Static functions of one name differ in @file. GCC's own suffixes are dropped. */
static char *key_symbol(const char *symbol, const char *file)
{
	const char *slash = strrchr(file, '/');

	return g_strdup_printf("%.*s/%s", (int)strcspn(symbol, "."), symbol,
			       slash ? slash + 1 : file);
}

static char *key_plan(unsigned long position)
{
	return g_strdup_printf("%lu", position);
}

static void index_records(struct census *census)
{
	for (guint i = 0; i < census->records->list->len; i++) {
		const struct sbo_record *record = census->records->list->pdata[i];
		const char *symbol = sbo_record_string(record, record->symbol);
		const char *file = sbo_record_string(record, record->file);
		gpointer owner = GUINT_TO_POINTER(i + 1);

		if (!record->nr_versions)
			continue;
		g_hash_table_insert(census->owners, key_symbol(symbol, file), owner);
		g_hash_table_insert(census->owners, key_symbol(symbol, ""), owner);
		if (record->plan_index)
			g_hash_table_insert(census->owners, key_plan(record->plan_index), owner);
	}
}

static guint take_owner(const struct census *census, char *key)
{
	guint owner = GPOINTER_TO_UINT(g_hash_table_lookup(census->owners, key));

	g_free(key);
	return owner;
}

static guint owner_of_symbol(const struct census *census, const char *symbol)
{
	guint owner = take_owner(census, key_symbol(symbol, census->file));

	return owner ?: take_owner(census, key_symbol(symbol, ""));
}

static void add_to_version(struct census *census, guint owner, const char *name, uint64_t size)
{
	const struct sbo_record *record = census->records->list->pdata[owner - 1];

	for (uint32_t i = 0; i < record->nr_versions; i++) {
		char spelled[SBO_NAME_SIZE];

		g_strlcpy(spelled, sbo_record_string(record, record->versions[i].name),
			  sizeof(spelled));
		if (!strcmp(g_strdelimit(spelled, "-", '_'), name)) {
			census->growth->versions[owner - 1][i] += size;
			return;
		}
	}
}

/* Returns whether the symbol is code that a plain build would not have. */
static bool count_version(struct census *census, const char *symbol, const char *infix,
			  uint64_t size)
{
	g_auto(GStrv) parts = g_strsplit(infix + strlen(SBO_SYMBOL_INFIX), ".", 3);
	guint64 position;
	bool is_callee;
	guint owner;

	if (!parts[0])
		return false;
	is_callee = parts[1] &&
		    g_ascii_string_to_unsigned(parts[1], 10, 0, G_MAXUINT32, &position, NULL);
	owner = is_callee ? take_owner(census, key_plan(position)) :
			    owner_of_symbol(census, symbol);
	if (owner)
		add_to_version(census, owner, parts[0], size);
	else
		census->growth->shared += size;
	return is_callee || strcmp(parts[0], "base");
}

static void count_function(struct census *census, const char *name, const GElf_Sym *symbol)
{
	const char *infix = strstr(name, SBO_SYMBOL_INFIX);
	bool added;

	if (infix)
		added = count_version(census, name, infix, symbol->st_size);
	else
		added = strstr(name, SBO_SYMBOL_SLOW) || owner_of_symbol(census, name);

	if (added &&
	    g_hash_table_add(census->counted, g_strdup_printf("%x %jx", symbol->st_shndx,
							      (uintmax_t)symbol->st_value)))
		census->growth->added += symbol->st_size;
	if (infix)
		census->growth->has_symbols = true;
}

static void count_symbols(struct census *census, Elf_Scn *section, size_t names)
{
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(census->records->elf, names, symbol.st_name);

		if (!name)
			continue;
		if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
			census->file = name;
		else if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
			census->file = "";
		if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size)
			count_function(census, name, &symbol);
	}
}

void growth_measure(struct growth *growth, const struct records *records)
{
	g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) counted =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct census census = { growth, records, owners, counted, "" };
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	*growth = (struct growth){
		.versions = g_malloc0_n(records->list->len, sizeof(*growth->versions)),
	};
	index_records(&census);
	while ((section = elf_nextscn(records->elf, section)) && gelf_getshdr(section, &header)) {
		if (header.sh_flags & SHF_EXECINSTR)
			growth->text += header.sh_size;
		if (header.sh_type == SHT_SYMTAB)
			count_symbols(&census, section, header.sh_link);
	}
}

void growth_free(struct growth *growth)
{
	g_free(growth->versions);
}
