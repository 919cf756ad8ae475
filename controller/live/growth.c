// SPDX-License-Identifier: GPL-3.0-or-later
#include "common/symbols.h"
#include "growth.h"

/* Whether a plain build would not have this code. Base is always the first version. */
static bool is_added(const struct code_symbol *code)
{
	return code->kind != CODE_ORDINARY && (code->kind != CODE_VERSION || code->version);
}

void growth_measure(struct growth *growth, const struct records *records)
{
	g_autoptr(GArray) symbols = symbols_read(records);
	/* The linker may fold identical functions, so each address counts once. */
	g_autoptr(GHashTable) counted =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	*growth = (struct growth){
		.text = symbols_text_size(records),
		.versions = g_malloc0_n(records->list->len, sizeof(*growth->versions)),
	};
	for (guint i = 0; i < symbols->len; i++) {
		const struct code_symbol *code = &g_array_index(symbols, struct code_symbol, i);

		if (code->kind == CODE_VERSION || code->kind == CODE_CALLEE) {
			growth->has_symbols = true;
			if (code->record < 0)
				growth->shared += code->size;
			else if (code->version >= 0)
				growth->versions[code->record][code->version] += code->size;
		}
		if (is_added(code) &&
		    g_hash_table_add(counted, g_strdup_printf("%x %jx", code->section,
							      (uintmax_t)code->start)))
			growth->added += code->size;
	}
}

void growth_free(struct growth *growth)
{
	g_free(growth->versions);
}
