// SPDX-License-Identifier: MIT
/* The SBO_* variables, and which setting beats which. */
#include <stdlib.h>

#include <sbo/parse.h>

#include "log.h"

/* An empty variable counts as unset, and so does any in a set-uid program. */
static const char *variable(const char *name)
{
	const char *value = secure_getenv(name);

	return value && *value ? value : NULL;
}

static bool honoured(struct sbo_runtime *runtime, const char *name, const char *expected)
{
	if (expected)
		sbo_log_problem(runtime->log, name, variable(name), expected, "; it was ignored");
	return !expected;
}

static void read_duration(struct sbo_runtime *runtime, const char *name, __u64 *ns)
{
	const char *value = variable(name);

	if (value)
		honoured(runtime, name, sbo_parse_duration(value, ns));
}

void sbo_read_variables(struct sbo_runtime *runtime)
{
	const char *value = variable(SBO_ENV_REPORT);
	unsigned int isa;

	if (value)
		runtime->log = sbo_log_create(value);
	value = variable(SBO_ENV_POLICY);
	runtime->has_policy = value && honoured(runtime, SBO_ENV_POLICY,
						sbo_parse_policy(value, &runtime->variables));
	read_duration(runtime, SBO_ENV_T1, &runtime->variables.t1_ns);
	read_duration(runtime, SBO_ENV_T2, &runtime->variables.t2_ns);
	value = variable(SBO_ENV_MAX_ISA);
	if (value && honoured(runtime, SBO_ENV_MAX_ISA, sbo_parse_isa(value, &isa)))
		runtime->isa = lesser(runtime->isa, isa);
}

/* The system's T1 and T2 were meant for the system's policy, so SBO_POLICY drops them too. */
void sbo_resolve_settings(const struct sbo_runtime *runtime, const struct sbo_settings *published,
			  struct sbo_settings *settings)
{
	const struct sbo_settings *variables = &runtime->variables;

	if (published->scope == SBO_SCOPE_PROCESS) {
		*settings = *published;
	} else {
		*settings = *(runtime->has_policy ? variables : published);
		settings->t1_ns = variables->t1_ns ?: settings->t1_ns;
		settings->t2_ns = variables->t2_ns ?: settings->t2_ns;
	}
	settings->generation = 0;
	settings->scope = 0;
	if (settings->policy >= SBO_NR_POLICY_IDS)
		settings->policy = SBO_POLICY_ID_ADAPTIVE;
}
