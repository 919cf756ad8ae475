// SPDX-License-Identifier: GPL-3.0-or-later
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "build_log.h"
#include "cli.h"
#include "files.h"
#include "format/plan.h"
#include "interrupt.h"
#include "process.h"
#include "progress.h"
#include "project.h"
#include "shim.h"
#include "snapshot.h"
#include "tree.h"

#define CLEAN_REMEDY "give a --clean command that removes everything the build compiles"

struct project {
	const struct workload *workload;
	char *state_folder;
	int lock_fd;
	struct shims *shims;
	struct build_log log;
	bool has_built; /* the last build succeeded */
	bool needs_restoring;
	/* The compiler's outputs that are not the plain build's, and when each last changed. */
	GHashTable *altered;
};

char *project_state_path(const struct project *project, const char *name)
{
	return g_build_filename(project->state_folder, name, NULL);
}

char *project_compiler_file(const struct project *project G_GNUC_UNUSED, const char *name,
			    GError **error)
{
	g_autofree char *driver = tree_path("bin/sbo-cc");
	g_autofree char *folder = compiler_folder(driver);
	g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;

	if (path && !access(path, R_OK))
		return g_steal_pointer(&path);
	set_error(error, "SBO has no %s for this compiler; run sboctl doctor", name);
	return NULL;
}

static bool claim_state_folder(struct project *project, GError **error)
{
	g_autofree char *lock = project_state_path(project, "lock");
	g_autofree char *for_git = project_state_path(project, ".gitignore");
	g_autofree char *for_sboctl = project_state_path(project, SNAPSHOT_IGNORE_FILE);

	if (!folder_create(project->state_folder, error))
		return false;
	project->lock_fd = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	if (project->lock_fd < 0)
		return file_error(error, "create", lock);
	if (flock(project->lock_fd, LOCK_EX | LOCK_NB))
		return set_error(error, "another sboctl is at work in this project; wait for it");
	return file_replace(for_git, "*\n", -1, error) && file_replace(for_sboctl, "", -1, error);
}

struct project *project_open(const struct workload *workload, GError **error)
{
	struct project *project = g_new0(struct project, 1);
	g_autofree char *root = realpath(".", NULL);

	interrupt_catch();
	project->workload = workload;
	project->state_folder = g_build_filename(root ?: ".", PROJECT_STATE_DIR, NULL);
	project->lock_fd = -1;
	project->altered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	if (claim_state_folder(project, error))
		project->shims = shims_install(project->state_folder, error);
	if (!project->shims)
		g_clear_pointer(&project, project_close);
	return project;
}

void project_close(struct project *project)
{
	if (!project)
		return;
	shims_free(project->shims);
	build_log_clear(&project->log);
	g_hash_table_unref(project->altered);
	close_fd(&project->lock_fd);
	g_free(project->state_folder);
	g_free(project);
}

const struct build_log *project_last_build(const struct project *project)
{
	return &project->log;
}

char **project_environ(struct project *project, const struct build_recipe *recipe, GError **error)
{
	return shims_begin_build(project->shims, recipe, error);
}

bool project_called_compiler(const struct project *project)
{
	g_autoptr(GPtrArray) calls = shims_read_log(project->shims);

	return calls->len;
}

/* Returns false on an error. If the command itself fails, *@failure describes that. */
static bool run_step(const struct project *project, const char *option, const char *command,
		     char **env, char **failure, GError **error)
{
	struct process_options options = { .env = env,
					   .merge_output = true,
					   .leave_daemons = true };
	auto_process struct process *process = process_run(command, &options, error);
	struct stat lock;

	if (!process)
		return false;
	if (!fstat(project->lock_fd, &lock) && !lock.st_nlink)
		return set_error(
			error,
			"%s removed %s, where sboctl works; make it spare that folder, as in git clean -e %s",
			option, PROJECT_STATE_DIR, PROJECT_STATE_DIR);
	if (process_exit_status(process))
		*failure = process_describe(process, option);
	return true;
}

static gboolean was_replaced(void *path, void *change_time, void *data G_GNUC_UNUSED)
{
	return file_change_time(path) != *(gint64 *)change_time;
}

static void note_altered(struct project *project)
{
	project->needs_restoring = true;
	for (unsigned int i = 0; i < project->log.compiled->len; i++) {
		const struct compilation *compilation = project->log.compiled->pdata[i];
		gint64 time = file_change_time(compilation->output);

		if (time)
			g_hash_table_insert(project->altered, g_strdup(compilation->output),
					    g_memdup2(&time, sizeof(time)));
	}
}

/* An output that an earlier build altered and that is still there; or NULL. */
static char *find_leftover(struct project *project)
{
	GHashTableIter iterator;
	gpointer path;

	g_hash_table_foreach_remove(project->altered, was_replaced, NULL);
	g_hash_table_iter_init(&iterator, project->altered);
	return g_hash_table_iter_next(&iterator, &path, NULL) ? g_strdup(path) : NULL;
}

static bool explain_nothing_compiled(const struct project *project, const GPtrArray *changes,
				     const char *clean_failure, GError **error)
{
	for (unsigned int i = 0; i < changes->len && !project->log.linked->len; i++) {
		if (binary_kind(changes->pdata[i]) != BINARY_NONE)
			return set_error(
				error,
				"the build made %s without a GCC that SBO was built for.\n"
				"SBO cannot work with Clang. Choose GCC, as in --build 'make CC=gcc CXX=g++'; with CMake or Meson,\n"
				"configure a new build folder with CC=gcc CXX=g++. A GCC outside PATH must be named in CC or CXX,\n"
				"and one of another version needs SBO built with it.",
				(char *)changes->pdata[i]);
	}
	if (clean_failure)
		return set_error(error, "the build compiled nothing, and %s", clean_failure);
	return set_error(error, "the build compiled nothing; " CLEAN_REMEDY
				", as in --clean 'make clean'");
}

static bool run_build(struct project *project, bool is_plain, char **env, const char *clean_failure,
		      GError **error)
{
	g_autoptr(GHashTable) snapshot = NULL;
	g_autoptr(GPtrArray) changes = NULL;
	g_autoptr(GPtrArray) calls = NULL;
	g_autofree char *failure = NULL;
	g_autofree char *leftover = NULL;
	gint64 start_ns = g_get_real_time() * 1000;
	bool ran;

	snapshot = snapshot_take();
	ran = run_step(project, "--build", project->workload->build, env, &failure, error);

	/* Even a build that was cut short may have altered the tree. */
	calls = shims_read_log(project->shims);
	build_log_read_calls(&project->log, calls);
	leftover = find_leftover(project);
	if (!is_plain && calls->len)
		note_altered(project);
	if (!ran)
		return false;
	if (failure)
		return set_error(error, "%s", failure);

	changes = snapshot_changes(snapshot);
	if (!project->log.compiled->len)
		return explain_nothing_compiled(project, changes, clean_failure, error);
	if (leftover)
		return set_error(error, "the build did not compile %s again; " CLEAN_REMEDY,
				 leftover);
	build_log_find_binaries(&project->log, calls, changes, project->workload, start_ns);
	return project->log.binaries->len ||
	       set_error(
		       error,
		       "--build linked no program or shared library; make it build the one that --run runs");
}

bool project_build(struct project *project, const struct build_recipe *recipe, GError **error)
{
	g_auto(GStrv) env = project_environ(project, recipe, error);
	const char *clean = project->workload->clean;
	g_autofree char *clean_failure = NULL;
	gint64 start_us = g_get_monotonic_time();

	project->needs_restoring |= project->has_built && clean;
	if (!env)
		return false;
	env = g_environ_setenv(env, SBO_PLAN_TEMPORARY_VARIABLE, "1", TRUE);
	if (clean && !run_step(project, "--clean", clean, env, &clean_failure, error))
		return false;
	/* Before the first build there may be nothing to clean, not even a Makefile. */
	if (clean_failure && project->has_built)
		return set_error(error, "%s", clean_failure);
	project->has_built = false;
	if (!run_build(project, !recipe, env, clean_failure, error))
		return false;
	project->has_built = true;
	project->needs_restoring = recipe;
	project->log.seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
	return true;
}

bool project_restore(struct project *project, GError **error)
{
	if (!project->needs_restoring)
		return true;
	interrupt_forget();
	progress_step(project->log.seconds, "Restoring the plain build");
	if (!project_build(project, NULL, error))
		g_prefix_error(
			error,
			"could not restore the plain build, so clean the project and build it again: ");
	progress_end();
	return !project->needs_restoring;
}
