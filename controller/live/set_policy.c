// SPDX-License-Identifier: GPL-3.0-or-later
/* sboctl set-policy: for the whole system, or for one running process. */
#include <string.h>

#include <sbo/parse.h>

#include "commands.h"
#include "common/cli.h"
#include "module.h"

static bool add_duration(json_t *request, const char *key, const char *option, const char *text,
			 GError **error)
{
	const char *problem;
	__u64 ns;

	if (!text)
		return true;
	problem = sbo_parse_duration(text, &ns);
	if (problem)
		return set_error(error, "%s '%s': %s", option, text, problem);
	json_object_set_new(request, key, json_integer((json_int_t)ns));
	return true;
}

static bool add_policy(json_t *request, const char *text, GError **error)
{
	struct sbo_settings settings = {};
	const char *problem = sbo_parse_policy(text, &settings);

	if (problem)
		return set_error(error, "policy '%s': %s", text, problem);
	json_object_set_new(request, "policy", json_string(sbo_policy_name(settings.policy)));
	if (settings.policy == SBO_POLICY_ID_PIN)
		json_object_set_new(request, "version", json_string(settings.version));
	return true;
}

static bool add_score(json_t *request, const char *text, GError **error)
{
	if (!text)
		return true;
	if (strcmp(text, "instructions") && strcmp(text, "work"))
		return set_error(error, "--score '%s': expected instructions or work", text);
	json_object_set_new(request, "score", json_string(text));
	return true;
}

int cmd_set_policy(int argc G_GNUC_UNUSED, char **argv)
{
	static const struct cli_help help = {
		.arguments = "adaptive|oaaao|pin:VERSION|rotate|off",
		.summary =
			"Set how programs choose their versions, running ones included. Whatever is\n"
			"omitted goes back to the policy's default. A setting for one process beats its\n"
			"SBO_* variables, which beat the system's setting. Needs sbo.ko, and root.",
		.examples = "  sudo sboctl set-policy oaaao --t1 1s --t2 10s\n"
			    "  sudo sboctl set-policy pin:v3 --pid 1234\n"
			    "  sudo sboctl set-policy --pid 1234 --clear\n",
	};
	g_autofree char *t1 = NULL, *t2 = NULL, *score = NULL, *pid = NULL;
	gboolean clear = FALSE;
	const GOptionEntry options[] = {
		CLI_TEXT("t1", &t1, "TIME", "Length of a trial, such as 500us or 20ms"),
		CLI_TEXT("t2", &t2, "TIME", "How long the winner runs before the next trial"),
		CLI_TEXT("score", &score, "SCORE", "What oaaao compares: instructions or work"),
		CLI_TEXT("pid", &pid, "PID", "Set it for this process alone"),
		CLI_FLAG("clear", &clear, "With --pid, drop that process's own setting"),
		{},
	};
	g_auto(GStrv) words = cli_parse(&help, options, argv);
	g_autoptr(json_t) request = json_object(), reply = NULL;
	g_autoptr(GError) error = NULL;

	if (clear && (!pid || words[0] || t1 || t2 || score))
		return cli_usage_error("--clear takes --pid and nothing else");
	if (!clear && g_strv_length(words) != 1)
		return cli_usage_error("name one policy: %s", help.arguments);
	if (!(clear || add_policy(request, words[0], &error)) ||
	    !add_duration(request, "t1_ns", "--t1", t1, &error) ||
	    !add_duration(request, "t2_ns", "--t2", t2, &error) ||
	    !add_score(request, score, &error))
		return cli_usage_error("%s", error->message);
	if (pid)
		json_object_set_new(request, "pid", json_integer(cli_pid(pid)));

	reply = module_call(SBO_CMD_SET_POLICY, request, &error);
	return reply ? EXIT_SUCCESS : cli_fail("%s", error->message);
}
