/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The rules of the search: what each round tries, and who has won it. */
#ifndef SBOCTL_OPTIMIZE_TOURNAMENT_H
#define SBOCTL_OPTIMIZE_TOURNAMENT_H

#include "evidence.h"

/* Versions of one unit in a search build, besides base. */
#define MAX_LINEUP 20

/* Fills the unit's lineup with all that is worth a trial, the most promising first. */
void propose(struct unit *unit, const struct cookbook *book, const struct input_groups *inputs);

/*
 * Shortens the lineups to @width versions each, and to @instructions in all, as far as
 * one version for each unit that is in doubt allows. Returns the instructions that remain.
 */
double trim_lineups(GPtrArray *units, unsigned int width, double instructions);

/*
 * Updates the unit's best after a round. Returns the fraction of the run that the round
 * has saved, or may have if its contenders are confirmed.
 */
double judge(struct unit *unit, const struct input_groups *inputs, unsigned int round);

#endif /* SBOCTL_OPTIMIZE_TOURNAMENT_H */
