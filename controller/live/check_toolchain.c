// SPDX-License-Identifier: GPL-3.0-or-later
/* Tries the tools on a tiny program, which finds more faults than looking for files would. */
#include <string.h>

#include <sbo/parse.h>

#include "checks.h"
#include "common/cli.h"
#include "common/files.h"
#include "common/tree.h"
#include "environment.h"
#include "fields.h"
#include "report.h"

#define REINSTALL "In SBO's source tree, run 'make clean install'; or reinstall its packages."

static const char probe_source[] = "int probe(int n)\n"
				   "{\n"
				   "	int sum = 0;\n"
				   "	while (n--)\n"
				   "		sum += n * n;\n"
				   "	return sum;\n"
				   "}\n"
				   "int main(int argc, char **argv)\n"
				   "{\n"
				   "	int (*volatile call)(int) = probe;\n"
				   "	return call(argc);\n"
				   "}\n";

static const struct check compiler = {
	"compiler", true, "Programs that are already built run, and sboctl controls them."
};

static const struct check plugin = {
	"plugin", true, "Programs that are already built run, and libsbo works with any compiler."
};

static const struct check variables = {
	"variables", true, "Programs run, and ignore a variable that they cannot honour."
};

/* Returns the command's output; or NULL, and what it complained of. */
static char *try_command(const char *folder, const char *const *argv, GError **error)
{
	g_auto(GStrv) environment = g_get_environ();
	g_autofree char *out = NULL, *complaint = NULL;
	int status;

	environment = g_environ_setenv(environment, SBO_ENV_REPORT, "report.json", TRUE);
	if (!g_spawn_sync(folder, (char **)argv, environment, G_SPAWN_DEFAULT, NULL, NULL, &out,
			  &complaint, &status, error))
		return NULL;
	if (status && *complaint)
		set_error(error, "%s", complaint);
	else if (g_spawn_check_wait_status(status, error))
		return g_steal_pointer(&out);
	return NULL;
}

static json_t *check_compiler(const char *driver)
{
	g_autofree char *version = NULL;
	g_autoptr(GError) error = NULL;

	if (!g_file_test(driver, G_FILE_TEST_IS_EXECUTABLE))
		return check_result(&compiler, REINSTALL, "%s is missing", driver);
	version = try_command(NULL, (const char *const[]){ driver, "--version", NULL }, &error);
	if (!version)
		return check_result(&compiler,
				    "If GCC is missing: sudo apt-get install gcc g++\n" REINSTALL,
				    "%s", error->message);
	return check_result(&compiler, NULL, "%.*s", (int)strcspn(version, "\n"), version);
}

static json_t *run_probe(const char *driver, const char *folder, GError **error)
{
	const char *const build[] = { driver, "-O2", "-fmultiver_funcs=probe", "probe.c", NULL };
	g_autofree char *source = g_build_filename(folder, "probe.c", NULL);
	g_autofree char *report = g_build_filename(folder, "report.json", NULL);
	g_autofree char *built = NULL, *ran = NULL;

	if (file_replace(source, probe_source, -1, error))
		built = try_command(folder, build, error);
	if (built)
		ran = try_command(folder, (const char *const[]){ "./a.out", NULL }, error);
	return ran ? report_read(report, error) : NULL;
}

static json_t *check_plugin(const char *driver)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *folder = g_dir_make_tmp("sboctl-doctor-XXXXXX", &error);
	g_autoptr(json_t) report = NULL;

	if (folder) {
		report = run_probe(driver, folder, &error);
		folder_remove(folder);
	}
	if (!folder || g_error_matches(error, G_SPAWN_ERROR, G_SPAWN_ERROR_ACCES))
		return check_result(&plugin,
				    "Set TMPDIR to a folder where programs may be built and run.",
				    "not tried: %s", error->message);
	if (!report)
		return check_result(&plugin, REINSTALL, "a test program failed:\n%s",
				    error->message);
	if (!field_length(report, SBO_KEY_FUNCTIONS))
		return check_result(&plugin, REINSTALL, "a test program got no versions");
	return check_result(&plugin, NULL,
			    "a versioned program builds and runs, with instructions up to %s",
			    field_text(report, SBO_KEY_ISA));
}

static json_t *check_variables(void)
{
	g_auto(GStrv) problems = environment_problems();
	g_autofree char *all = g_strjoinv("\n", problems);

	if (*all)
		return check_result(&variables, "Correct or unset each of them.", "%s", all);
	return check_result(&variables, NULL, "no SBO_* variable has a bad value");
}

void check_toolchain(json_t *checks)
{
	g_autofree char *driver = tree_path("bin/sbo-cc");
	json_t *result = check_compiler(driver);

	json_array_append_new(checks, result);
	json_array_append_new(
		checks, *field_text(result, "remedy") ?
				check_result(&plugin, "Mend the compiler first.", "not tried") :
				check_plugin(driver));
	json_array_append_new(checks, check_variables());
}
