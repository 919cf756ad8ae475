// SPDX-License-Identifier: GPL-3.0-or-later
#include <err.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "format/isa.h"
#include "format/plan.h"
#include "format/preset.h"
#include "format/profile.h"
#include "fuzz.h"

/* The leak checker needs ptrace, which build containers may forbid. Tests use heap_in_use(). */
const char *__asan_default_options(void)
{
	return "detect_leaks=0";
}

const char *sample_path(const char *name)
{
	static char path[PATH_MAX];
	char source[] = __FILE__;

	snprintf(path, sizeof(path), "%s/%s", dirname(source), name);
	return path;
}

size_t below(size_t limit)
{
	static bool seeded;

	if (!seeded)
		srandom(strtoul(getenv("SBO_FUZZ_SEED") ?: "1", NULL, 10));
	seeded = true;
	return (size_t)random() % limit;
}

const char *file_with(const void *bytes, size_t size)
{
	static char path[32];
	static int fd;

	if (!fd)
		fd = memfd_create("sample", 0);
	if (ftruncate(fd, (off_t)size) || pwrite(fd, bytes, size, 0) != (ssize_t)size)
		err(EXIT_FAILURE, "cannot write a sample");
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return path;
}

static char *copy_plan(const char *path, FILE *out)
{
	struct sbo_plan plan;
	char *error = sbo_plan_read(&plan, path);

	sbo_plan_write(&plan, out);
	sbo_plan_free(&plan);
	return error;
}

/* People write presets, so SBO has no writer for them. */
static void write_preset(const struct sbo_preset *preset, FILE *out)
{
	fputs("sbo-preset 1\n", out);
	if (preset->machine)
		fprintf(out, "machine %s\nflags -march=%s\n", preset->machine,
			sbo_machine_find(preset->machine)->arch[preset->isa]);
	fputs("flags", out);
	sbo_for_each(flag, &preset->flags)
		sbo_text_write_word(*flag, out);
	sbo_for_each(tuning, &preset->tuning) {
		char *flag = sbo_printf("-m%s", *tuning);

		sbo_text_write_word(flag, out);
		free(flag);
	}
	if (preset->search != SBO_SEARCH_NEVER)
		fprintf(out, "\nsearch %s %u",
			preset->search == SBO_SEARCH_START ? "start" : "tweak", preset->priority);
	for (unsigned int bit = 0; sbo_rewrite_names[bit]; bit++)
		if (preset->rewrites >> bit & 1)
			fprintf(out, "\nrewrite %s", sbo_rewrite_names[bit]);
	fputs(preset->specialize ? "\nspecialize\n" : "\n", out);
}

static char *copy_preset(const char *path, FILE *out)
{
	struct sbo_preset preset;
	char *error = sbo_preset_read(&preset, path);

	write_preset(&preset, out);
	sbo_preset_free(&preset);
	return error;
}

static char *copy_profile(const char *path, FILE *out)
{
	struct sbo_profile_file file;
	char *error = sbo_profile_file_read(&file, path);

	sbo_profile_write_header(out);
	sbo_for_each(group, &file.groups) {
		sbo_profile_write_group(group->group, out);
		sbo_for_each(function, &group->functions)
			sbo_profile_write_function(function, function->file, out);
	}
	sbo_profile_file_free(&file);
	return error;
}

char *read_as(enum format format, const char *path, char **meaning)
{
	static char *(*const copy[])(const char *, FILE *) = {
		[PLAN] = copy_plan,
		[PRESET] = copy_preset,
		[PROFILE] = copy_profile,
	};
	size_t size;
	FILE *out = open_memstream(meaning, &size);
	char *error = copy[format](path, out);

	fclose(out);
	if (error) {
		free(*meaning);
		*meaning = NULL;
	}
	return error;
}
