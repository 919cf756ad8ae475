// SPDX-License-Identifier: GPL-3.0-or-later
/*
 * Logs and replays RTL if-conversion. GCC asks the target for a cost limit on each jump whose
 * shape it can convert, and those jumps are the choices. The answer was yes if the jump is gone
 * after the pass. A replay overrides the costs, but cannot make GCC find a sequence.
 */

#include "aestimo.h"

struct jump {
	struct choice choice;
	enum decision wanted;
	bool converted;
	bool in_this_pass;
	int uid;
};

/* Those of the current function, and their index by INSN_UID(). */
static vec<struct jump> jumps;
static hash_map<int_hash<int, 0, -1>, unsigned int> jump_index;

static unsigned int (*target_max_cost)(edge then_edge);
static bool (*target_profitable)(rtx_insn *sequence, struct noce_if_info *info);

static double block_work(basic_block block)
{
	unsigned int length = 0;
	rtx_insn *insn;

	FOR_BB_INSNS(block, insn)
	length += NONDEBUG_INSN_P(insn);
	return times_run(block->count) * length;
}

static int first_line(basic_block block)
{
	rtx_insn *insn;

	FOR_BB_INSNS(block, insn)
	if (NONDEBUG_INSN_P(insn) && INSN_HAS_LOCATION(insn))
		return insn_line(insn);
	return INT_MAX;
}

/* A switch becomes many jumps at one position, in an order that depends on the profile. */
static struct choice describe_jump(rtx_insn *insn)
{
	basic_block test = BLOCK_FOR_INSN(insn);
	char *function = function_name_in_log(current_function_decl);
	char *position = position_name(insn_scope(insn), INSN_LOCATION(insn), "if");
	struct choice choice = { NULL, DECL_SOURCE_LOCATION(current_function_decl),
				 block_work(test) };
	int guarded = INT_MAX;
	edge_iterator at;
	edge arm;

	FOR_EACH_EDGE(arm, at, test->succs) {
		if (single_pred_p(arm->dest)) {
			choice.work += block_work(arm->dest);
			guarded = MIN(guarded, first_line(arm->dest));
		}
	}
	if (INSN_HAS_LOCATION(insn))
		choice.location = LOCATION_LOCUS(INSN_LOCATION(insn));
	choice.name = numbered_name("jump", xasprintf("%s:%s%s>%d", unit_name(), function, position,
						      guarded == INT_MAX ? 0 : guarded));
	free(position);
	free(function);
	return choice;
}

static struct jump *meet_jump(rtx_insn *insn)
{
	if (!jump_index.get(INSN_UID(insn))) {
		struct choice choice = describe_jump(insn);

		jump_index.put(INSN_UID(insn), jumps.length());
		jumps.safe_push({ choice, journal_recall(IF_CONVERSION, choice.name), false, false,
				  INSN_UID(insn) });
	}
	return &jumps[*jump_index.get(INSN_UID(insn))];
}

static unsigned int max_cost(edge then_edge)
{
	struct jump *jump = meet_jump(BB_END(then_edge->src));

	jump->in_this_pass = true;
	return jump->wanted == DECIDED_YES ? COSTS_N_INSNS(1000) : target_max_cost(then_edge);
}

static bool profitable(rtx_insn *sequence, struct noce_if_info *info)
{
	enum decision wanted = meet_jump(info->jump)->wanted;

	return wanted == UNDECIDED ? target_profitable(sequence, info) : wanted == DECIDED_YES;
}

static void note_converted_jumps(function *body)
{
	auto_bitmap remaining;
	basic_block block;

	FOR_EACH_BB_FN(block, body)
		if (any_condjump_p(BB_END(block)))
			bitmap_set_bit(remaining, INSN_UID(BB_END(block)));
	for (struct jump &jump : jumps) {
		jump.converted |= jump.in_this_pass && !bitmap_bit_p(remaining, jump.uid);
		jump.in_this_pass = false;
	}
}

static void log_jumps(void)
{
	for (struct jump &jump : jumps) {
		journal_record(IF_CONVERSION, &jump.choice, jump.converted);
		free(const_cast<char *>(jump.choice.name));
	}
	jumps.truncate(0);
	jump_index.empty();
}

struct if_conversion_pass : rtl_opt_pass {
	bool last;

	if_conversion_pass(const char *pass_name, bool is_last)
		: rtl_opt_pass(describe_pass(RTL_PASS, pass_name), g), last(is_last)
	{
	}

	unsigned int execute(function *body) override
	{
		note_converted_jumps(body);
		if (last)
			log_jumps();
		return 0;
	}
};

/* ce3 runs after register allocation, and removes jumps only on predicated targets. */
void register_if_conversion(const char *plugin)
{
	insert_pass(plugin, new if_conversion_pass("aestimo-ce1", false), PASS_POS_INSERT_AFTER,
		    "ce1");
	insert_pass(plugin, new if_conversion_pass("aestimo-ce2", true), PASS_POS_INSERT_AFTER,
		    "ce2");
	target_max_cost = targetm.max_noce_ifcvt_seq_cost;
	target_profitable = targetm.noce_conversion_profitable_p;
	targetm.max_noce_ifcvt_seq_cost = max_cost;
	targetm.noce_conversion_profitable_p = profitable;
}
