// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl build: run any build command so that its compilers follow a plan. */
#include "child.h"
#include "commands.h"
#include "common/project.h"
#include "format/plan.h"

/* One message now is clearer than one from each compiler, or a failed configure probe. */
static bool check_plan(const char *path, GError **error)
{
	struct sbo_plan plan;
	g_autofree char *problem = sbo_plan_read(&plan, path);

	sbo_plan_free(&plan);
	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return set_error(error, "there is no %s; run sboctl optimize, or give --plan",
				 path);
	return !problem || set_error(error, "%s", problem);
}

static bool run_with_plan(struct project *project, const char *plan, char **command,
			  int *wait_status, GError **error)
{
	/* Through a shell, so that the command itself may be a compiler. */
	static const char *const shell[] = { "/bin/sh", "-c", "exec \"$@\"", "sboctl build", NULL };
	g_autofree char *path = g_canonicalize_filename(plan, NULL);
	g_autofree char *flag = g_strconcat("-fmultiver_plan=", path, NULL);
	const struct build_recipe recipe = { .flags = (const char *[]){ flag, NULL } };
	g_auto(GStrv) environment = project_environ(project, &recipe, error);
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	g_auto(GStrv) argv = NULL;
	int failure;

	if (!environment)
		return false;
	g_strv_builder_addv(words, (const char **)shell);
	g_strv_builder_addv(words, (const char **)command);
	argv = g_strv_builder_end(words);
	failure = child_run(argv, environment, false, wait_status);
	if (failure)
		return set_error(error, "cannot run %s: %s", shell[0], g_strerror(failure));
	if (!*wait_status && !project_called_compiler(project))
		cli_warn(
			"the command did not call GCC. To apply the plan, clean the project first,\n"
			"and build it with GCC rather than Clang.");
	return true;
}

int cmd_build(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.arguments = "[--] COMMAND [ARGUMENT...]",
		.summary =
			"Run a build command so that whatever it compiles and links with GCC follows\n"
			"the plan. The exit status is the command's.",
		.examples = "  sboctl build -- make -j8\n"
			    "  sboctl build --plan ../sbo.plan -- ninja install\n",
		.options_first = true,
	};
	g_autofree char *plan = NULL;
	const GOptionEntry options[] = {
		CLI_TEXT("plan", &plan, "FILE", "Follow this plan, not " PROJECT_PLAN),
		{},
	};
	g_auto(GStrv) command = cli_parse(&help, options, argv);
	g_autoptr(GError) error = NULL;
	struct project *project;
	int wait_status;
	bool ran;

	if (!command[0])
		return cli_usage_error("name the command that builds the project, such as make");
	plan = plan ?: g_strdup(PROJECT_PLAN);
	project = check_plan(plan, &error) ? project_open(NULL, &error) : NULL;
	ran = project && run_with_plan(project, plan, command, &wait_status, &error);
	project_close(project);
	return ran ? child_mimic(wait_status) : cli_fail("%s", error->message);
}
