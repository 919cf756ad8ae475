/* SPDX-License-Identifier: MIT */
/*
 * The report: one JSON object that libsbo writes to $SBO_REPORT when the process
 * exits. sboctl reads it. Programs do not include this header.
 *
 * A reader ignores keys and words it does not know. Any other change raises
 * SBO_REPORT_FORMAT. All numbers are integers. Times are nanoseconds; those of
 * events count from the start of libsbo. Text is ASCII: each other byte is
 * written as the four characters \xNN.
 */
#ifndef SBO_REPORT_H
#define SBO_REPORT_H

#define SBO_REPORT_FORMAT 1
/* The report keeps the newest events, and counts the rest in "events_dropped". */
#define SBO_REPORT_MAX_EVENTS 8192

/* The top level. */
#define SBO_KEY_FORMAT "format"
#define SBO_KEY_PID "pid"
#define SBO_KEY_PROGRAM "program"
#define SBO_KEY_ENGINE "engine" /* "kmod" if any thread attached, else "self" */
#define SBO_KEY_POLICY "policy" /* the last in force, as SBO_POLICY spells it, or "custom" */
#define SBO_KEY_T1 "t1_ns" /* 0: left to the policy */
#define SBO_KEY_T2 "t2_ns"
#define SBO_KEY_SCORE "score" /* what trials compared: "work" or "instructions" */
#define SBO_KEY_ISA "isa" /* the highest level that versions could use */
#define SBO_KEY_DURATION "duration_ns"
#define SBO_KEY_PROBLEMS "problems"
#define SBO_KEY_FUNCTIONS "functions"
#define SBO_KEY_EVENTS "events" /* oldest first */
#define SBO_KEY_EVENTS_DROPPED "events_dropped"

/* Each of "problems": a setting that was not honoured. */
#define SBO_KEY_SETTING "setting" /* a variable such as "SBO_T1", or the device's path */
#define SBO_KEY_VALUE "value" /* what it held; may be empty */
#define SBO_KEY_PROBLEM "problem" /* a phrase for people: the cause, and what ran instead */

/* Each of "functions". One that was left alone is not listed. */
#define SBO_KEY_ID "id" /* what events call it */
#define SBO_KEY_NAME "name"
#define SBO_KEY_SYMBOL "symbol"
#define SBO_KEY_FILE "file"
#define SBO_KEY_PLAN_INDEX "plan_index" /* as in struct sbo_record */
#define SBO_KEY_CALLED "called" /* boolean; absent for a function that is never timed */
#define SBO_KEY_START "start" /* the name of the version it started with */
#define SBO_KEY_VERSION "version" /* the name of the busiest thread's choice */
#define SBO_KEY_REASON "reason" /* why that is the choice: one of SBO_REASON_NAMES */
#define SBO_KEY_SWITCHES "switches" /* changes of running version, trials included */
#define SBO_KEY_VERSIONS "versions" /* in the record's order */

/*
 * Each of "versions" has a "name", and these. The last three add up the timed calls
 * of all threads. adaptive times a sample; rotate, pin and oaaao time nearly all.
 * Work is a call plus its loops' trips, or what the caller of sbo_end() states.
 */
#define SBO_KEY_USABLE "usable" /* boolean: within "isa" */
#define SBO_KEY_SPEED "speed_permille" /* in paired trials, where "version" is 1000; 0: untried */
#define SBO_KEY_CALLS "calls"
#define SBO_KEY_WORK "work"
#define SBO_KEY_TIME "time_ns"

/*
 * Each of "events" has "at_ns", "thread" (its id, as gettid() gives it) and "type".
 *
 * "choice": from now on the thread prefers "version" of "function", for "reason". Each
 *	thread has one at its first call. "speed_permille" is that version's speed where
 *	the previous choice is 1000, or 0 if it was not measured. adaptive's trials are
 *	not choices; oaaao's phases are, with the reason "trial".
 * "speed": "version" of "function" did "work" in "time_ns". These are samples.
 * "scenario": from now on the list of names in "scenarios" holds for the thread.
 *
 * In an event, "function" is an "id", and "version" is an index into its "versions".
 */
#define SBO_KEY_AT "at_ns"
#define SBO_KEY_THREAD "thread"
#define SBO_KEY_TYPE "type"
#define SBO_KEY_FUNCTION "function"
#define SBO_KEY_SCENARIOS "scenarios"

#define SBO_EVENT_CHOICE "choice"
#define SBO_EVENT_SPEED "speed"
#define SBO_EVENT_SCENARIO "scenario"

enum sbo_reason {
	SBO_REASON_TRAINED, /* training chose it, and nothing has beaten it */
	SBO_REASON_PRIOR, /* untrained: the highest instruction set level, so far unbeaten */
	SBO_REASON_INHERITED, /* another thread had found it best */
	SBO_REASON_FASTER, /* it won a trial */
	SBO_REASON_REMEMBERED, /* it won when this scenario last held */
	SBO_REASON_BOUND, /* the plan binds it to a scenario that holds */
	SBO_REASON_TRIAL, /* oaaao is measuring it */
	SBO_REASON_PINNED,
	SBO_REASON_MISSING, /* base, because the pinned version is missing or unusable */
	SBO_REASON_ROTATED,
	SBO_REASON_OFF,
	SBO_REASON_CUSTOM, /* the program's own policy chose it */
};

#define SBO_REASON_NAMES                                                                     \
	"trained", "prior", "inherited", "faster", "remembered", "bound", "trial", "pinned", \
		"missing", "rotated", "off", "custom"

#endif /* SBO_REPORT_H */
