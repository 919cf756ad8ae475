/* SPDX-License-Identifier: MIT */
/*
 * SBO for programs: mark a function for the compiler to version, register versions
 * of your own, plug in a policy, and see what was chosen. See libsbo(3).
 */
#ifndef SBO_H
#define SBO_H

#include <stddef.h>
#include <stdint.h>

/* Asks sbo-cc to version a function. Other compilers ignore it. */
#ifdef __has_attribute
#if __has_attribute(sbo_multiver)
#define SBO_MULTIVER __attribute__((sbo_multiver))
#endif
#endif
#ifndef SBO_MULTIVER
#define SBO_MULTIVER
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Starts the library. Its constructor has normally done so; a second call does nothing. */
void init_sbo(void);

/* Any function. Cast it back to its own type to call it. */
typedef void (*sbo_code)(void);

/**
 * struct sbo_version - one implementation of a function
 * @name: what SBO_POLICY=pin: and the report call it; under 32 bytes
 * @code: the implementation
 * @isa: the instruction set level it needs, as SBO_MAX_ISA spells it; NULL for any
 * @scenarios: scenarios in which it runs without a trial, separated by spaces; or NULL
 */
struct sbo_version {
	const char *name;
	sbo_code code;
	const char *isa;
	const char *scenarios;
};

struct sbo_function;

/**
 * struct sbo_call - one call of a registered function
 * @code: the implementation to call
 * @token: for sbo_end()
 */
struct sbo_call {
	sbo_code code;
	uint64_t token;
};

int sbo_register(struct sbo_function **function, const char *name,
		 const struct sbo_version *versions, size_t nr_versions);
struct sbo_call sbo_begin(struct sbo_function *function);
void sbo_end(struct sbo_function *function, struct sbo_call call, uint64_t work);

#define SBO_SIGNALS_COUNTERS 12

/**
 * struct sbo_signals - what the calling thread's engine knows
 * @time_ns: the thread's CPU time since it attached; if it has not, time since start-up
 * @attached: nonzero if the module serves this thread. Otherwise all below is zero.
 * @scenarios: bit N is set while scenario N holds; see sbo_scenario_name()
 * @counters_valid: bit N is set if @counters[N] is counting
 * @counters: totals at the last tick, in the order that "sboctl status" lists them
 */
struct sbo_signals {
	uint64_t time_ns;
	uint32_t attached;
	uint32_t scenarios;
	uint32_t counters_valid;
	uint64_t counters[SBO_SIGNALS_COUNTERS];
};

/**
 * struct sbo_function_choice - the version of a function that the calling thread prefers
 * @function: the function's name
 * @version: the version's name
 * @reason: why, in the report's words
 */
struct sbo_function_choice {
	const char *function;
	const char *version;
	const char *reason;
};

void sbo_get_signals(struct sbo_signals *signals);
int sbo_scenario_name(unsigned int scenario, char *name, size_t size);
size_t sbo_get_choices(struct sbo_function_choice *choices, size_t capacity);

#define SBO_POLICY_STATE_WORDS 16

/**
 * struct sbo_observation - what a policy knows when it decides
 * @function: the function's name
 * @usable: bit N is set if version N exists and this CPU runs it. Bit 0 always is.
 * @version: what ran since the last decision
 * @calls: how many of those calls were timed; 0 if none was
 * @work: their work
 * @time_ns: their time
 * @signals: as sbo_get_signals() gives them
 * @state: SBO_POLICY_STATE_WORDS words for this function and thread; zero at first
 */
struct sbo_observation {
	const char *function;
	uint32_t usable;
	uint32_t version;
	uint64_t calls;
	uint64_t work;
	uint64_t time_ns;
	const struct sbo_signals *signals;
	uint64_t *state;
};

/**
 * struct sbo_decision - what to run next
 * @version: the version; one that is not usable runs version 0
 * @calls: for how many calls; at least one is made
 * @timed: nonzero to time them, which costs two clock readings a call
 */
struct sbo_decision {
	uint32_t version;
	uint32_t calls;
	uint32_t timed;
};

/* Runs inside a call of the function, so it must be async-signal-safe and brief. */
typedef struct sbo_decision (*sbo_policy_fn)(const struct sbo_observation *observation);

void sbo_set_policy(sbo_policy_fn policy);

#ifdef __cplusplus
}
#endif

#endif /* SBO_H */
