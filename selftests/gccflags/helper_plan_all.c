// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * helper_plan_all DUMP [PRESET...]: writes all.plan and all.profile, which give
 * two in three functions that ran two profile-guided versions: "guided", with the
 * user's flags, and "tuned", with the presets. The others are guided in place.
 */

#include <err.h>
#include <stdlib.h>

#include "format/plan.h"
#include "format/profile.h"

#define GROUP "training"

static struct sbo_plan_version *add_version(struct sbo_plan_function *function, const char *name)
{
	struct sbo_plan_version *version = sbo_push(&function->versions);

	version->name = sbo_strdup(name);
	version->profile = sbo_strdup(GROUP);
	return version;
}

static void add_function(struct sbo_plan *plan, const struct sbo_profile_function *trained,
			 char **presets)
{
	struct sbo_plan_function *function = sbo_push(&plan->functions);
	struct sbo_plan_version *tuned;

	function->symbol = sbo_strdup(trained->symbol);
	function->file = sbo_strdup(trained->file);
	add_version(function, "guided");
	tuned = add_version(function, "tuned");
	while (*presets)
		sbo_words_add(&tuned->presets, *presets++);

	/* Half of the functions copy their callees, and half call their trampolines. */
	if (plan->functions.len % 2)
		return;
	sbo_for_each(call, &trained->calls)
		if (call->same_file)
			sbo_words_add(&function->callees, call->symbol);
}

int main(int argc, char **argv)
{
	struct sbo_plan plan = { .profiles = sbo_strdup("all.profile"),
				 .guide = sbo_strdup(GROUP) };
	struct sbo_profile profile = {};
	FILE *plan_file = fopen("all.plan", "w");
	FILE *profile_file = fopen(plan.profiles, "w");
	char *error;

	if (argc < 2)
		errx(2, "usage: DUMP [PRESET...]");
	if (!plan_file || !profile_file)
		err(1, "cannot create the plan");
	error = sbo_profile_add_dump(&profile, argv[1]);
	if (error)
		errx(1, "%s", error);

	sbo_profile_write_header(profile_file);
	sbo_profile_write_group(GROUP, profile_file);
	sbo_for_each(trained, &profile.functions) {
		sbo_profile_write_function(trained, trained->file, profile_file);
		if ((trained - profile.functions.items) % 3 != 2)
			add_function(&plan, trained, argv + 2);
	}
	sbo_plan_write(&plan, plan_file);
	if (fclose(plan_file) || fclose(profile_file))
		err(1, "cannot write the plan");
	sbo_plan_free(&plan);
	sbo_profile_free(&profile);
	return 0;
}
