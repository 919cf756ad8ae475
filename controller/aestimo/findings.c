// SPDX-License-Identifier: GPL-3.0-or-later

#include "common/grouping.h"
#include "findings.h"

static void compare_logs(struct findings *findings, enum study study)
{
	const struct experiment *experiment = findings->experiment;
	struct fidelity *sum = &findings->fidelity[study];

	comparison_init(&findings->comparisons[study], experiment->logs[study],
			experiment->nr_inputs, static_log(experiment, study),
			experiment->options->cut);
	for (unsigned int i = 0; i <= experiment->nr_inputs; i++) {
		const struct fidelity *one = &experiment->trainings[i].fidelity[study];

		sum->logged += one->logged;
		sum->met += one->met;
		sum->agreed += one->agreed;
	}
}

/* Each training's vector says on which inputs its build is as fast as the best. */
static void find_groups(struct findings *findings)
{
	const struct experiment *experiment = findings->experiment;
	const struct training *trainings = experiment->trainings;
	unsigned int n = experiment->nr_inputs;
	g_autofree struct decisions *vectors = g_new0(struct decisions, n);

	for (unsigned int input = 0; input < n; input++) {
		int best = findings->results[STUDY_PGO].inputs[input].best;

		for (unsigned int i = 0; best >= 0 && i < n; i++) {
			struct contrast contrast = contrast_builds(
				experiment->rows[input], &trainings[i].builds[STUDY_PGO],
				&trainings[best].builds[STUDY_PGO]);

			if (contrast.outcome == RUN_OK && !contrast_is_loss(&contrast))
				decisions_set(&vectors[i], input);
		}
	}
	findings->group_of = g_new(unsigned int, n);
	findings->nr_groups = group_inputs(vectors, n, n, GROUPING_ALIKE, findings->group_of);
	for (unsigned int i = 0; i < n; i++)
		decisions_clear(&vectors[i]);
}

static void keep_slower(struct pairing *kept, struct pairing candidate)
{
	if (!kept->contrast || candidate.contrast->speedup.value < kept->contrast->speedup.value)
		*kept = candidate;
}

static void find_losses(struct findings *findings, unsigned int input)
{
	const struct experiment *experiment = findings->experiment;
	const struct results *pgo = &findings->results[STUDY_PGO];
	const struct input_result *result = &pgo->inputs[input];

	if (contrast_is_loss(&result->spread))
		keep_slower(&findings->widest_loss,
			    (struct pairing){ result->worst, input, &result->spread });
	for (unsigned int training = 0; training <= pgo->nr_inputs; training++) {
		struct pairing pairing = { training, input, result_at(pgo, training, input) };

		if (contrast_is_loss(pairing.contrast))
			keep_slower(&findings->slowest, pairing);
		if (contrast_is_below(pairing.contrast, experiment->rows[input],
				      experiment->options->fail_below))
			keep_slower(&findings->below_limit, pairing);
		for_each_study(study)
			findings->nr_problems +=
				result_at(&findings->results[study], training, input)->outcome !=
				RUN_OK;
	}
}

bool findings_init(struct findings *findings, struct experiment *experiment, GError **error)
{
	*findings = (struct findings){ .experiment = experiment };
	for_each_study(study)
		results_init(&findings->results[study], experiment, study);
	for_each_transformation(study)
		compare_logs(findings, study);
	find_groups(findings);
	for (unsigned int i = 0; i < experiment->nr_inputs; i++)
		find_losses(findings, i);
	findings->disputes = disputes_find(experiment, error);
	return findings->disputes &&
	       advice_find(&findings->advice, experiment, &findings->results[STUDY_PGO], error);
}

void findings_clear(struct findings *findings)
{
	for_each_study(study) {
		results_clear(&findings->results[study]);
		comparison_clear(&findings->comparisons[study]);
	}
	advice_clear(&findings->advice);
	g_clear_pointer(&findings->disputes, g_ptr_array_unref);
	g_free(findings->group_of);
}

char **group_members(const struct findings *findings, unsigned int group)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (unsigned int i = 0; i < findings->experiment->nr_inputs; i++)
		if (findings->group_of[i] == group)
			g_strv_builder_add(names, findings->experiment->inputs[i].name);
	return g_strv_builder_end(names);
}

char **dispute_side(const struct findings *findings, const struct dispute *dispute, bool yes)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (unsigned int i = 0; i < findings->experiment->nr_inputs; i++) {
		const struct decision_log *log = &findings->experiment->logs[dispute->study][i];

		if (decisions_get(&log->met, dispute->number) &&
		    decisions_get(&log->yes, dispute->number) == yes)
			g_strv_builder_add(names, log->name);
	}
	return g_strv_builder_end(names);
}
