// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Declares what versioned code needs of libsbo, and emits data for it to find.
 *
 * A project's own `make install` may link versioned objects again with plain GCC. That
 * must work, and run base: so the functions are weak, and sbo_tls is a common symbol.
 * Under LTO only a strong reference makes the linker take the library.
 */

#include "plugin.h"

static tree hide(tree decl)
{
	TREE_PUBLIC(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = 1;
	DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
	DECL_VISIBILITY_SPECIFIED(decl) = 1;
	SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
	return decl;
}

static tree declared(const char *name)
{
	symtab_node *node = symtab_node::get_for_asmname(get_identifier(name));

	return node ? node->decl : NULL_TREE;
}

tree runtime_function(const char *name, tree type)
{
	tree decl = declared(name);

	if (!decl) {
		decl = hide(build_fn_decl(name, type));
		add_attribute(decl, "leaf");
		cgraph_node::get_create(decl);
	}
	return decl;
}

static tree optional_function(const char *name, tree type)
{
	bool known = declared(name);
	tree decl = runtime_function(name, type);

	if (!known && !flag_generate_lto) {
		declare_weak(decl);
		/* gold gives a missing hidden symbol the program's own address, not NULL. */
		DECL_VISIBILITY(decl) = VISIBILITY_DEFAULT;
	}
	return decl;
}

tree enter_function()
{
	return optional_function(
		"sbo_enter", build_function_type_list(uint64_type_node, ptr_type_node, NULL_TREE));
}

tree leave_function()
{
	return optional_function("sbo_leave",
				 build_function_type_list(void_type_node, ptr_type_node,
							  uint64_type_node, NULL_TREE));
}

static void define(tree decl)
{
	TREE_STATIC(decl) = TREE_USED(decl) = TREE_ADDRESSABLE(decl) = DECL_PRESERVE_P(decl) = 1;
	varpool_node::add(decl);
	varpool_node::get(decl)->analyze();
}

/*
 * GNU ld takes the library's sbo_tls over a common one. The other linkers need an
 * undefined symbol. One that no code uses is no error, except in a shared object.
 */
static void ask_for_library()
{
	static const char directive[] = ".globl sbo_link";

	if (flag_generate_lto)
		section_variable(NULL, ptr_type_node,
				 build_fold_addr_expr_with_type(enter_function(), ptr_type_node),
				 true);
	else if (!flag_shlib)
		symtab->finalize_toplevel_asm(build_string(sizeof(directive), directive));
}

tree thread_state()
{
	tree decl = declared("sbo_tls");

	if (!decl) {
		tree type = build_array_type_nelts(uint64_type_node,
						   sizeof(sbo_tls) / sizeof(uint64_t));

		decl = hide(
			build_decl(UNKNOWN_LOCATION, VAR_DECL, get_identifier("sbo_tls"), type));
		DECL_USER_ALIGN(decl) = TREE_ADDRESSABLE(decl) = 1;
		DECL_EXTERNAL(decl) = !!flag_generate_lto;
		DECL_COMMON(decl) = TREE_STATIC(decl) = !flag_generate_lto;
		set_decl_tls_model(decl, TLS_MODEL_INITIAL_EXEC);
		if (DECL_COMMON(decl))
			define(decl);
		ask_for_library();
	}
	return decl;
}

tree section_variable(const char *section, tree type, tree initial, bool readonly)
{
	tree name = clone_function_name_numbered(section ?: "sbo", "entry");
	tree decl = build_decl(UNKNOWN_LOCATION, VAR_DECL, name, type);

	SET_DECL_ASSEMBLER_NAME(decl, name);
	TREE_STATIC(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = 1;
	TREE_READONLY(decl) = readonly;
	/* GCC would align a large variable further, and leave gaps in the section. */
	SET_DECL_ALIGN(decl, SBO_RECORD_ALIGN * BITS_PER_UNIT);
	DECL_USER_ALIGN(decl) = 1;
	DECL_INITIAL(decl) = initial;
	if (section)
		set_decl_section_name(decl, section);
	define(decl);
	return decl;
}

void append_bytes(vec<char> *bytes, const void *data, size_t size)
{
	unsigned int end = bytes->length();

	if (!size)
		return;
	bytes->safe_grow(end + size);
	memcpy(&(*bytes)[end], data, size);
}

uint32_t append_string(vec<char> *bytes, const char *text)
{
	uint32_t offset = bytes->length();

	append_bytes(bytes, text, strlen(text) + 1);
	return offset;
}

void pad_bytes(vec<char> *bytes, size_t alignment)
{
	bytes->safe_grow_cleared(ROUND_UP(bytes->length(), alignment));
}

tree section_bytes(const char *section, const vec<char> &bytes, bool readonly)
{
	tree initial = build_string(bytes.length(), &bytes[0]);

	TREE_TYPE(initial) = build_array_type_nelts(char_type_node, bytes.length());
	TREE_STATIC(initial) = 1;
	return section_variable(section, TREE_TYPE(initial), initial, readonly);
}
