// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Each compilation writes files of its own, so that a parallel build needs no lock: a log
 * for each transformation, and a list of "transformation choice file:line work".
 */

#include "aestimo.h"

#define SITES NR_TRANSFORMATIONS

const char *const transformation_names[NR_TRANSFORMATIONS] = { "inlining", "if-conversion",
							       "loop-speed" };

static FILE *files[NR_TRANSFORMATIONS + 1];
static hash_map<nofree_string_hash, bool> recalled[NR_TRANSFORMATIONS];

static FILE *open_file(const char *folder, int which, const char *mode)
{
	const char *unit = unit_name();
	char *path =
		xasprintf("%s/%.100s-%08x.%s.%s", folder, lbasename(unit), crc32_string(0, unit),
			  which == SITES ? "sites" : transformation_names[which],
			  which == SITES ? "txt" : "log");
	FILE *file = fopen(path, mode);

	/* A unit that the log lacks is left to GCC. */
	if (!file && (*mode == 'w' || errno != ENOENT))
		fatal_error(UNKNOWN_LOCATION, "cannot open %qs: %m", path);
	free(path);
	return file;
}

void journal_open(const char *folder)
{
	for (int which = 0; which <= SITES; which++)
		files[which] = open_file(folder, which, "we");
}

void journal_load(enum transformation transformation, const char *folder)
{
	FILE *file = open_file(folder, transformation, "re");
	char *name, answer[sizeof("yes")];

	if (!file)
		return;
	while (fscanf(file, "%ms %3s", &name, answer) == 2)
		recalled[transformation].put(name, !strcmp(answer, "yes"));
	fclose(file);
}

enum decision journal_recall(enum transformation transformation, const char *name)
{
	const bool *yes = recalled[transformation].get(name);

	if (!yes)
		return UNDECIDED;
	return *yes ? DECIDED_YES : DECIDED_NO;
}

void journal_record(enum transformation transformation, const struct choice *choice, bool yes)
{
	char *line;

	fprintf(files[transformation], "%s %s\n", choice->name, yes ? "yes" : "no");
	if (choice->work < 1)
		return;
	line = source_line(choice->location);
	fprintf(files[SITES], "%s %s %s %.0f\n", transformation_names[transformation], choice->name,
		line, choice->work);
	free(line);
}

void journal_record_total(double work)
{
	fprintf(files[SITES], "total %s - %.0f\n", unit_name(), work);
}

void journal_close(void)
{
	for (FILE *file : files)
		if (file && (ferror(file) || fclose(file)))
			error("cannot write the log of decisions: %m");
}
