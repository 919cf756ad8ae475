/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A lead loop goes in front of a loop, and does its iterations several at a time for as long
 * as it can. The original then does the rest. That is always at least one, so it alone gives
 * the values that outlive both.
 */
#ifndef SBO_LEAD_LOOP_H
#define SBO_LEAD_LOOP_H

#include "lanes.h"

/* In one function, so that a generated one compiles in reasonable time. */
#define MAX_LEAD_LOOPS 16

/**
 * struct carried_value - what stands for a PHI of the original that is no counter
 * @phi: that PHI
 * @current: its value as a lead iteration starts; if a vector, in the last lane
 * @next: the same as it ends
 */
struct carried_value {
	gphi *phi;
	tree current, next;
};

/**
 * struct lead_loop - one iteration of it
 * @carried: one for each PHI that is no counter
 * @compute: all but the stores
 * @stores: the stores
 * @done: how many of the original's iterations have been done
 * @wrong: if this word or vector is not zero after @compute, the original takes over; optional
 * @trips: how many of the original's iterations it does
 */
struct lead_loop {
	auto_vec<carried_value> carried;
	emitter compute, stores;
	tree done, wrong;
	unsigned int trips;
};

/* Whether it is one hot block with no calls or floating point, whose trips can be counted. */
bool can_be_led(class loop *loop);
void list_carried(class loop *loop, vec<gphi *> *phis);
/* Fails unless the load or store takes the next element of an array in each iteration. */
bool walks_an_array(class loop *loop, gimple *access, innermost_loop_behavior *address);

/* Fails if the loop is expected to be too short. */
bool start_lead_loop(lead_loop *lead, class loop *loop, unsigned int trips);
/* The memory of type @type where @access is, @later iterations into the lead's. */
tree lead_place(lead_loop *lead, gimple *access, tree type, unsigned int later);
void install_lead_loop(lead_loop *lead, class loop *loop);
void discard_lead_loop(lead_loop *lead);

#endif /* SBO_LEAD_LOOP_H */
