/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Aestimo's plugin, which logs GCC's decisions and replays them in another compilation. */
#ifndef SBO_AESTIMO_H
#define SBO_AESTIMO_H

#include "plugin/gcc-compat.h"

/* These need the headers above, in this order. */
#include "emit-rtl.h"
#include "predict.h"
#include "alloc-pool.h"
#include "symbol-summary.h"
#include "sreal.h"
#include "value-range.h"
#if BUILDING_GCC_MAJOR >= 14
#include "ipa-cp.h"
#endif
#include "ipa-prop.h"
#include "ipa-fnsummary.h"
#include "ipa-inline.h"
#include "ifcvt.h"

enum transformation {
	INLINING,
	IF_CONVERSION,
	LOOP_SPEED,
	NR_TRANSFORMATIONS,
};

enum decision {
	UNDECIDED,
	DECIDED_NO,
	DECIDED_YES,
};

/**
 * struct choice - a place where GCC may apply a transformation
 * @name: the same in every build that has this place
 * @location: its source line
 * @work: the instructions that it covered in training, by GCC's estimate; 0 with no profile
 */
struct choice {
	const char *name;
	location_t location;
	double work;
};

/* journal.cc: the files of one compilation */
extern const char *const transformation_names[NR_TRANSFORMATIONS];
void journal_open(const char *folder);
void journal_load(enum transformation transformation, const char *folder);
enum decision journal_recall(enum transformation transformation, const char *name);
void journal_record(enum transformation transformation, const struct choice *choice, bool yes);
void journal_record_total(double work);
void journal_close(void);

/* names.cc: each result is for free() */
void names_init(const char *project_root);
const char *unit_name(void);
char *source_line(location_t location);
char *function_name_in_log(tree decl);
char *position_name(tree block, location_t location, const char *last);
char *call_position_name(tree block, location_t location, tree callee);
char *numbered_name(const char *scope, char *name);

/* survey.cc: the call graph as it was before inlining */
const char *surveyed_root_name(cgraph_node *root);
char *surveyed_call_name(const char *caller_name, cgraph_edge *call);
double surveyed_work(cgraph_edge *call);
double times_run(profile_count count);
bool is_inlining_choice(cgraph_edge *call);

void log_loop_speeds(cgraph_node *node);
void register_survey(const char *plugin);
void register_inline_replay(const char *plugin);
void register_inline_log(const char *plugin);
void register_if_conversion(const char *plugin);

/* plugin.cc */
void insert_pass(const char *plugin, opt_pass *pass, pass_positioning_ops side, const char *other);
pass_data describe_pass(opt_pass_type type, const char *name);

/* A pass among the regular interprocedural ones that needs no summary of its own. */
struct plain_ipa_pass : ipa_opt_pass_d {
	explicit plain_ipa_pass(const char *pass_name)
		: ipa_opt_pass_d(describe_pass(IPA_PASS, pass_name), g, NULL, NULL, NULL, NULL,
				 NULL, NULL, 0, NULL, NULL)
	{
	}
};

#endif /* SBO_AESTIMO_H */
