// SPDX-License-Identifier: GPL-3.0-or-later
/* Answers in plain words: does the training input matter, what to train on, and what is lost. */

#include <math.h>

#include "findings.h"

#define say(sentences, ...) g_ptr_array_add(sentences, g_strdup_printf(__VA_ARGS__))

static double worst_noise(const struct experiment *experiment)
{
	double noise = 0;

	for (unsigned int i = 0; i < experiment->nr_inputs; i++)
		noise = fmax(noise, experiment->rows[i]->noise);
	return noise;
}

static void say_if_it_matters(GPtrArray *sentences, const struct findings *findings)
{
	const struct experiment *experiment = findings->experiment;
	const struct pairing *loss = &findings->widest_loss;
	double noise = worst_noise(experiment);

	if (loss->contrast) {
		int best = findings->results[STUDY_PGO].inputs[loss->input].best;

		say(sentences,
		    "The training input matters: %s takes %.0f%% longer after training on %s than after training on %s.",
		    experiment->inputs[loss->input].name, percent_slower(loss->contrast),
		    experiment->trainings[loss->training].name, experiment->trainings[best].name);
	} else if (findings->nr_problems) {
		say(sentences,
		    "Among the builds that worked, the training input made no clear difference.");
	} else if (noise > MATERIAL_CHANGE) {
		say(sentences,
		    "The training input made no clear difference, but noise of up to %.0f%% may hide one. Use longer inputs, more --runs or a quieter machine.",
		    100 * noise);
	} else {
		say(sentences,
		    "The training input hardly matters: no choice costs any input clearly more than %.0f%%.",
		    100 * MATERIAL_CHANGE);
	}
}

static void say_what_is_lost(GPtrArray *sentences, const struct findings *findings)
{
	const struct experiment *experiment = findings->experiment;
	const struct pairing *slowest = &findings->slowest;

	if (slowest->contrast)
		say(sentences,
		    "PGO can do harm: after training on %s, %s runs at %.2f times its speed without PGO.",
		    experiment->trainings[slowest->training].name,
		    experiment->inputs[slowest->input].name, slowest->contrast->speedup.value);
	else if (!findings->nr_problems)
		say(sentences, "No training made any input clearly slower than it is without PGO.");
}

static void say_what_to_train_on(GPtrArray *sentences, const struct findings *findings)
{
	const struct advice *advice = &findings->advice;
	unsigned int left_out = advice->nr_inputs - advice->size;
	double lowest = INFINITY, highest = 0;
	double log_sum = 0;
	bool gains = false;

	for (unsigned int i = 0; i < advice->nr_inputs; i++) {
		const struct contrast *contrast = &advice->to_plain[i];

		lowest = fmin(lowest, contrast->speedup.value);
		highest = fmax(highest, contrast->speedup.value);
		log_sum += log(contrast->speedup.value);
		gains |= !contrast->tie && contrast->speedup.value > 1 + MATERIAL_CHANGE;
	}
	say(sentences,
	    "%s on %s: the inputs then run at %.2f to %.2f times their speed without PGO. %s",
	    gains && log_sum > 0 ?
		    "Train" :
		    "PGO brings no clear gain on this workload. If you use it, train",
	    advice->training.name, lowest, highest,
	    left_out ?
		    "In fresh runs, no input that this leaves out did clearly better with training on all." :
		    "No smaller set that was tried did as well.");
}

char **verdict_sentences(const struct findings *findings)
{
	GPtrArray *sentences = g_ptr_array_new_null_terminated(0, NULL, TRUE);

	if (findings->nr_problems)
		say(sentences,
		    "Some builds failed, timed out or gave different output, in %u cases listed below. Trust none of those builds until you know why.",
		    findings->nr_problems);
	say_if_it_matters(sentences, findings);
	say_what_is_lost(sentences, findings);
	if (findings->advice.training.name)
		say_what_to_train_on(sentences, findings);
	return (char **)g_ptr_array_free(sentences, FALSE);
}
