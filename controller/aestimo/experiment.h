/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The experiment of the paper's Figure 2: its builds, profiles, logs and times. */
#ifndef SBOCTL_AESTIMO_EXPERIMENT_H
#define SBOCTL_AESTIMO_EXPERIMENT_H

#include "common/project.h"
#include "log.h"
#include "row.h"

/* A change in speed that is smaller than this gets no advice, however well it was measured. */
#define MATERIAL_CHANGE 0.03

/* What the profile guides. */
enum study {
	STUDY_PGO,
	STUDY_INLINING,
	STUDY_IF_CONVERSION,
	NR_STUDIES,
};

#define for_each_study(study) for (enum study study = STUDY_PGO; (study) < NR_STUDIES; (study)++)
#define for_each_transformation(study) \
	for (enum study study = STUDY_INLINING; (study) < NR_STUDIES; (study)++)

/* In file names and JSON. */
extern const char *const study_ids[NR_STUDIES];
/* What the plugin logs for each. Whole PGO has no one kind of decision, so it gets its weightiest. */
extern const char *const decision_ids[NR_STUDIES];
extern const char *const study_titles[NR_STUDIES];

struct input {
	char *name; /* short, and unique */
	char *key;
	struct baseline baseline;
};

/* A profile from some of the inputs, and the builds that it guides. */
struct training {
	char *name;
	bool *uses; /* for each input */
	char *folder;
	char *key;
	struct kept_build builds[NR_STUDIES];
	struct fidelity fidelity[NR_STUDIES];
};

struct experiment {
	const struct run_options *options;
	char *out; /* absolute */
	struct project *project;
	char *plugin;
	char *key; /* of the program */
	char *run_key; /* of the way that it is run */
	unsigned int nr_inputs;
	struct input *inputs;
	struct training *trainings; /* one for each input, then one from all of them */
	struct saved_build *plain;
	struct saved_build *instrumented;
	/* The plain build for whole PGO. The others also have the flags that a replay needs. */
	struct kept_build statics[NR_STUDIES];
	struct choices choices[NR_STUDIES];
	struct decision_log *logs[NR_STUDIES]; /* as @trainings, then the static build's */
	struct row **rows; /* for each input */

	/* For the time left. */
	unsigned int builds_left;
	double build_seconds;
	double timing_seconds;
};

static inline struct training *merged_training(const struct experiment *experiment)
{
	return &experiment->trainings[experiment->nr_inputs];
}

static inline struct decision_log *static_log(const struct experiment *experiment, enum study study)
{
	return &experiment->logs[study][experiment->nr_inputs + 1];
}

/* experiment.c. Call experiment_clear() whatever experiment_run() returns. */
bool experiment_run(struct experiment *experiment, const struct run_options *options,
		    GError **error);
void experiment_clear(struct experiment *experiment);
/* Copies @uses. */
void training_define(struct training *training, const struct experiment *experiment,
		     const bool *uses);
void training_discard(struct training *training);
/* Times @builds, and the plain build, on every input. The times are kept in --out/@folder. */
struct row **experiment_time(struct experiment *experiment, const char *folder,
			     const struct kept_build *const *builds, unsigned int nr_builds,
			     GError **error);
void rows_free(struct row **rows, unsigned int count);

/* builds.c. Each does nothing if --out already has its result. */
bool build_statics(struct experiment *experiment, GError **error);
bool build_instrumented(struct experiment *experiment, GError **error);
bool take_profile(struct experiment *experiment, const struct training *training, GError **error);
bool build_pgo(struct experiment *experiment, struct training *training, GError **error);
bool build_replays(struct experiment *experiment, unsigned int training_index, GError **error);
/* The file that gives the source line and the work of each of the training's choices. */
char *sites_path(const struct training *training);
void kept_build_clear(struct kept_build *build);

#endif /* SBOCTL_AESTIMO_EXPERIMENT_H */
