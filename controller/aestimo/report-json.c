// SPDX-License-Identifier: GPL-3.0-or-later
/* An experiment's report as JSON. docs/aestimo.md lists the members. */

#include "findings.h"
#include "metrics-report.h"

/* Frees @texts. */
static json_t *texts_json(char **texts)
{
	json_t *array = json_array();

	for (char **text = texts; *text; text++)
		json_array_append_new(array, json_text(*text));
	g_strfreev(texts);
	return array;
}

static json_t *name_json(const struct experiment *experiment, int training)
{
	return json_text(training < 0 ? NULL : experiment->trainings[training].name);
}

static json_t *range_json(struct range range)
{
	return json_pack("{so so so}", "mean", json_number(range.mean), "low",
			 json_number(range.low), "high", json_number(range.high));
}

static json_t *fidelity_json(const struct fidelity *fidelity)
{
	return json_pack("{sI sI sI}", "logged", (json_int_t)fidelity->logged, "arose",
			 (json_int_t)fidelity->met, "replayed", (json_int_t)fidelity->agreed);
}

static json_t *contrasts_json(const struct experiment *experiment, const struct contrast *contrasts)
{
	json_t *array = json_array();

	for (unsigned int i = 0; i < experiment->nr_inputs; i++) {
		const struct contrast *contrast = &contrasts[i];

		json_array_append_new(array, json_pack("{so ss so so so so so sb}", "input",
						       name_json(experiment, i), "outcome",
						       outcome_names[contrast->outcome], "problem",
						       json_text(contrast->problem), "seconds",
						       json_number(contrast->seconds), "speedup",
						       json_number(contrast->speedup.value), "low",
						       json_number(contrast->range.low), "high",
						       json_number(contrast->range.high), "tie",
						       contrast->tie));
	}
	return array;
}

static json_t *training_json(const struct findings *findings, enum study study, unsigned int index)
{
	const struct training *training = &findings->experiment->trainings[index];
	const struct results *results = &findings->results[study];

	return json_pack(
		"{so so ss so so so* so}", "name", json_text(training->name), "build",
		json_text(training->builds[study].folder), "digest", training->builds[study].digest,
		"percent_faster", range_json(results->trainings[index].arithmetic), "geometric_sum",
		range_json(results->trainings[index].geometric_sum), "fidelity",
		study == STUDY_PGO ? NULL : fidelity_json(&training->fidelity[study]), "runs",
		contrasts_json(findings->experiment, result_at(results, index, 0)));
}

static json_t *best_case_json(const struct findings *findings, enum study study, unsigned int input)
{
	const struct results *results = &findings->results[study];
	const struct input_result *result = &results->inputs[input];
	const struct contrast *best = result_at(results, MAX(result->best, 0), input);

	return json_pack("{so s{so so sb} s{so so sb}}", "name",
			 name_json(findings->experiment, input), "best", "training",
			 name_json(findings->experiment, result->best), "speedup",
			 json_number(best->speedup.value), "tie", best->tie, "resubstitution",
			 "rank", result->rank ? json_integer(result->rank) : json_null(),
			 "percent_slower", json_number(percent_slower(&result->resubstitution)),
			 "tie", result->resubstitution.tie);
}

static json_t *study_json(const struct findings *findings, enum study study)
{
	json_t *trainings = json_array(), *inputs = json_array();
	json_t *json = json_pack("{so so}", "trainings", trainings, "inputs", inputs);

	for (unsigned int i = 0; i <= findings->experiment->nr_inputs; i++)
		json_array_append_new(trainings, training_json(findings, study, i));
	for (unsigned int i = 0; i < findings->experiment->nr_inputs; i++)
		json_array_append_new(inputs, best_case_json(findings, study, i));
	if (study != STUDY_PGO) {
		json_object_set_new(json, "fidelity", fidelity_json(&findings->fidelity[study]));
		json_object_set_new(json, "metrics",
				    comparison_json(&findings->comparisons[study]));
	}
	return json;
}

static json_t *input_json(const struct experiment *experiment, unsigned int index)
{
	const struct row *row = experiment->rows[index];

	return json_pack("{so so so so so ss sb}", "name", name_json(experiment, index), "argument",
			 json_text(experiment->options->workload.inputs[index]), "host",
			 json_text(row->host), "seconds", json_number(row->plain_seconds), "noise",
			 json_number(row->noise), "clock", row->wall_clock ? "wall" : "cpu",
			 "at_once", row->at_once);
}

static json_t *advice_json(const struct findings *findings)
{
	const struct advice *advice = &findings->advice;
	json_t *used, *left_out;

	if (!advice->training.name)
		return json_null();
	used = json_array();
	left_out = json_array();
	for (unsigned int i = 0; i < advice->nr_inputs; i++)
		json_array_append_new(advice->training.uses[i] ? used : left_out,
				      name_json(findings->experiment, i));
	return json_pack("{so so so so}", "train_on", used, "left_out", left_out, "against_static",
			 contrasts_json(findings->experiment, advice->to_plain),
			 "against_all_inputs",
			 contrasts_json(findings->experiment, advice->to_merged));
}

static json_t *dispute_json(const struct findings *findings, const struct dispute *dispute)
{
	return json_pack("{so ss so so so so so}", "line", json_text(dispute->line), "decision",
			 decision_ids[dispute->study], "share", json_number(dispute->share),
			 "input", name_json(findings->experiment, dispute->input), "choice",
			 json_text(dispute->choice), "yes",
			 texts_json(dispute_side(findings, dispute, true)), "no",
			 texts_json(dispute_side(findings, dispute, false)));
}

json_t *findings_json(const struct findings *findings)
{
	json_t *inputs = json_array(), *groups = json_array(), *disputes = json_array();
	json_t *studies = json_object();

	for (unsigned int i = 0; i < findings->experiment->nr_inputs; i++)
		json_array_append_new(inputs, input_json(findings->experiment, i));
	for (unsigned int i = 0; i < findings->nr_groups; i++)
		json_array_append_new(groups, texts_json(group_members(findings, i)));
	for (unsigned int i = 0; i < findings->disputes->len; i++)
		json_array_append_new(disputes,
				      dispute_json(findings, findings->disputes->pdata[i]));
	for_each_study(study)
		json_object_set_new(studies, study_ids[study], study_json(findings, study));
	return json_pack("{si so sb si si so so so so so}", "format", AESTIMO_FORMAT, "verdict",
			 texts_json(verdict_sentences(findings)), "training_matters",
			 !!findings->widest_loss.contrast, "problems", findings->nr_problems,
			 "runs", findings->experiment->options->rounds, "inputs", inputs,
			 "recommendation", advice_json(findings), "groups", groups,
			 "disputed_lines", disputes, "studies", studies);
}
