// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Names of choices: "unit:main.bar@12:3.foo@5:9" is the call of foo at line 5, column 9, in the
 * copy of bar that was inlined into main at 12:3. A jump ends in "if@line:column>line", with the
 * first line that it guards, and a loop in "loop@line:column". Where a macro or a copied loop
 * repeats a name, the later ones get "~2", "~3" and so on.
 */

#include "aestimo.h"

static const char *root;
static char *unit;
static hash_map<nofree_string_hash, unsigned int> uses;

/* A log is made of words, so white space is written as in a URL. */
static char *as_word(const char *text, size_t length)
{
	char *word = XNEWVEC(char, 3 * length + 1), *end = word;

	for (size_t i = 0; i < length; i++) {
		unsigned char c = text[i];

		if (c <= ' ' || c == 0x7f || strchr("%#\"\\", c))
			end += sprintf(end, "%%%02X", c);
		else
			*end++ = (char)c;
	}
	*end = '\0';
	return word;
}

static char *project_path(const char *path)
{
	/* Only the folder is sure to exist in every build. */
	char *folder = xasprintf("%.*s.", (int)(lbasename(path) - path), path);
	char *real_folder = lrealpath(folder);
	char *real = concat(real_folder, "/", lbasename(path), NULL), *word;
	const char *shown = real;

	if (startswith(real, root) && real[strlen(root)] == '/')
		shown += strlen(root) + 1;
	word = as_word(shown, strlen(shown));
	free(real);
	free(real_folder);
	free(folder);
	return word;
}

void names_init(const char *project_root)
{
	root = lrealpath(project_root);
}

/* Named after its output, as its profile is: one source file may be compiled twice. */
const char *unit_name(void)
{
	if (!unit)
		unit = project_path(aux_base_name);
	return unit;
}

char *source_line(location_t location)
{
	expanded_location place = expand_location(location);
	char *file = project_path(place.file ?: main_input_filename);
	char *line = xasprintf("%s:%d", file, place.line);

	free(file);
	return line;
}

/* Drops the suffix of a clone, such as ".constprop.0", which changes from build to build. */
char *function_name_in_log(tree decl)
{
	tree id = DECL_ASSEMBLER_NAME_SET_P(decl) ? DECL_ASSEMBLER_NAME_RAW(decl) : DECL_NAME(decl);
	const char *name = id ? IDENTIFIER_POINTER(id) : "";

	name += *name == '*';
	return as_word(name, strcspn(name, "."));
}

/* Returns the steps through the calls inlined around @block, and then one to @last. */
char *position_name(tree block, location_t location, const char *last)
{
	expanded_location place = expand_location(location);
	char *outer = NULL, *name;

	for (; block && TREE_CODE(block) == BLOCK && !outer; block = BLOCK_SUPERCONTEXT(block)) {
		tree origin = block_ultimate_origin(block);

		if (inlined_function_outer_scope_p(block) && origin &&
		    TREE_CODE(origin) == FUNCTION_DECL)
			outer = call_position_name(BLOCK_SUPERCONTEXT(block),
						   BLOCK_SOURCE_LOCATION(block), origin);
	}
	name = xasprintf("%s.%s@%d:%d", outer ?: "", last, place.line, place.column);
	free(outer);
	return name;
}

/* @callee is NULL for an indirect call. */
char *call_position_name(tree block, location_t location, tree callee)
{
	char *last = callee ? function_name_in_log(callee) : xstrdup("*");
	char *name = position_name(block, location, last);

	free(last);
	return name;
}

/* Takes @name, and numbers it if @scope has had it before. */
char *numbered_name(const char *scope, char *name)
{
	char *key = concat(scope, " ", name, NULL), *numbered;
	bool known;
	unsigned int &count = uses.get_or_insert(key, &known);

	count = known ? count + 1 : 1;
	if (!known)
		return name;
	numbered = xasprintf("%s~%u", name, count);
	free(key);
	free(name);
	return numbered;
}
