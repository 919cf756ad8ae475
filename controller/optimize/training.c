// SPDX-License-Identifier: GPL-3.0-or-later
#include "common/grouping.h"
#include "training.h"

/*
 * The choices on which inputs are grouped. Each counter in the program offers one for
 * each of these: does it hold that much of all that the input counted? Several levels
 * give more say to the hottest code, and soften the edge of any one level.
 */
static const double hot_levels[] = { 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2 };

void training_init(struct training *training, unsigned int nr_inputs)
{
	*training = (struct training){
		.counted = g_new0(struct sbo_profile, nr_inputs),
		.inputs.all = { g_new(unsigned int, nr_inputs), nr_inputs },
	};
	for (unsigned int i = 0; i < nr_inputs; i++)
		training->inputs.all.inputs[i] = i;
}

void training_clear(struct training *training)
{
	graph_free(training->graph);
	for (unsigned int i = 0; i < training->inputs.all.len; i++)
		sbo_profile_free(&training->counted[i]);
	for (unsigned int i = 0; i < NR_PROFILES; i++)
		sbo_profile_free(&training->merged[i]);
	for (unsigned int i = 0; i < training->inputs.nr_groups; i++)
		g_free(training->inputs.groups[i].inputs);
	g_free(training->inputs.all.inputs);
	g_free(training->counted);
}

/* Numbers the choices as they are first met, in @numbers. */
static size_t first_choice(GHashTable *numbers, const struct sbo_profile_function *function,
			   size_t counter)
{
	char *key = g_strdup_printf("%s %x %zu", function->symbol, function->checksum, counter);
	gpointer number;

	if (!g_hash_table_lookup_extended(numbers, key, NULL, &number))
		number = GUINT_TO_POINTER(g_hash_table_size(numbers));
	g_hash_table_insert(numbers, key, number);
	return GPOINTER_TO_UINT(number) * G_N_ELEMENTS(hot_levels);
}

static void decide(struct decisions *vector, const struct sbo_profile *profile, GHashTable *numbers)
{
	double total = 0;

	sbo_for_each(function, &profile->functions)
		sbo_for_each(count, &function->counts)
			total += *count;
	sbo_for_each(function, &profile->functions)
		for (size_t i = 0; i < function->counts.len; i++)
			for (size_t level = 0; level < G_N_ELEMENTS(hot_levels); level++)
				if (function->counts.items[i] > hot_levels[level] * total)
					decisions_set(vector,
						      first_choice(numbers, function, i) + level);
}

static void find_groups(struct training *training)
{
	g_autoptr(GHashTable) numbers =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct input_groups *inputs = &training->inputs;
	g_autofree struct decisions *vectors = g_new0(struct decisions, inputs->all.len);
	g_autofree unsigned int *group_of = g_new(unsigned int, inputs->all.len);
	unsigned int nr_groups;

	for (unsigned int i = 0; i < inputs->all.len; i++)
		decide(&vectors[i], &training->counted[i], numbers);
	nr_groups =
		group_inputs(vectors, inputs->all.len, MAX_INPUT_GROUPS, GROUPING_ALIKE, group_of);
	inputs->nr_groups = nr_groups > 1 ? nr_groups : 0;
	for (unsigned int i = 0; i < inputs->all.len; i++) {
		struct input_set *group = &inputs->groups[group_of[i]];

		decisions_clear(&vectors[i]);
		if (!inputs->nr_groups)
			continue;
		group->inputs = g_renew(unsigned int, group->inputs, group->len + 1);
		group->inputs[group->len++] = i;
	}
}

/* Short inputs are scaled up, since scaling long ones down would round rare blocks to 0. */
static void merge(struct training *training, unsigned int profile, const struct input_set *set)
{
	double longest = 0;

	for (unsigned int i = 0; i < set->len; i++)
		longest = MAX(longest, profile_cost(&training->counted[set->inputs[i]]));
	for (unsigned int i = 0; i < set->len; i++) {
		const struct sbo_profile *counted = &training->counted[set->inputs[i]];

		sbo_profile_merge(&training->merged[profile], counted,
				  longest / MAX(profile_cost(counted), 1));
	}
}

void training_digest(struct training *training, const double *cpu_ns)
{
	training->graph = graph_new(training->counted, cpu_ns, training->inputs.all.len);
	find_groups(training);
	merge(training, PROFILE_ALL, &training->inputs.all);
	for (unsigned int i = 0; i < training->inputs.nr_groups; i++)
		merge(training, PROFILE_FIRST_GROUP + i, &training->inputs.groups[i]);
}
