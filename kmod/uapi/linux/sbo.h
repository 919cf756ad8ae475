/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The interface of sbo.ko: a device whose pages programs poll, and a generic
 * netlink family that controls it. docs/kernel-abi.md is the manual.
 */
#ifndef _UAPI_LINUX_SBO_H
#define _UAPI_LINUX_SBO_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define SBO_ABI_VERSION 1
#define SBO_DEVICE_NAME "sbo"
#define SBO_DEVICE_PATH "/dev/" SBO_DEVICE_NAME

/* Bytes in each kind of name, with its NUL. */
#define SBO_LABEL_SIZE 32 /* a version or a scenario */
#define SBO_COUNTER_NAME_SIZE 64
#define SBO_FUNCTION_NAME_SIZE 56

#define SBO_MAX_SLOTS 4096 /* in one mapping */
#define SBO_MAX_COUNTERS 12 /* the built-in ones included */
#define SBO_MAX_RULES 16
#define SBO_MAX_CHOICES 16
#define SBO_RING_SIZE 8

#define SBO_MIN_TICK_NS 100000
/* The range of T1 and T2, where they are set. */
#define SBO_MIN_PHASE_NS 1000ULL
#define SBO_MAX_PHASE_NS (24 * 3600 * 1000000000ULL)

/* Rules are judged on every tick, over this many of the latest. */
#define SBO_RULE_WINDOW_TICKS 4
/* Thresholds are in millionths. */
#define SBO_RULE_SCALE 1000000

enum sbo_policy_id {
	SBO_POLICY_ID_ADAPTIVE,
	SBO_POLICY_ID_OAAAO,
	SBO_POLICY_ID_PIN,
	SBO_POLICY_ID_ROTATE,
	SBO_POLICY_ID_OFF,
	SBO_NR_POLICY_IDS
};

#define SBO_POLICY_ID_NAMES "adaptive", "oaaao", "pin", "rotate", "off"

enum sbo_score_id {
	SBO_SCORE_ID_UNSET,
	SBO_SCORE_ID_INSTRUCTIONS,
	SBO_SCORE_ID_WORK,
	SBO_NR_SCORE_IDS
};

#define SBO_SCORE_ID_NAMES "unset", "instructions", "work"

/* Settings for one process beat its SBO_* variables, which beat the system's. */
enum sbo_scope {
	SBO_SCOPE_SYSTEM,
	SBO_SCOPE_PROCESS,
};

/**
 * struct sbo_settings - what an administrator has asked for
 * @generation: differs after every change, so a reader need compare nothing else
 * @scope: enum sbo_scope
 * @policy: enum sbo_policy_id
 * @score: enum sbo_score_id
 * @t1_ns: the length of a trial in task time, or 0 for the policy's default
 * @t2_ns: the same for an action phase
 * @version: what SBO_POLICY_ID_PIN runs; otherwise empty
 */
struct sbo_settings {
	__u32 generation;
	__u32 scope;
	__u32 policy;
	__u32 score;
	__u64 t1_ns;
	__u64 t2_ns;
	char version[SBO_LABEL_SIZE];
};

/**
 * struct sbo_hello - the argument of SBO_IOC_HELLO, which must precede mmap()
 * @size: in: sizeof(struct sbo_hello)
 * @abi: in: SBO_ABI_VERSION. Any other fails with EPROTO.
 * @flags: in: zero
 * @slot_size: out: bytes of address space in a slot
 * @settings: out: those in force for the calling process
 *
 * Then map up to SBO_MAX_SLOTS slots, MAP_SHARED, readable and writable, at offset
 * 0, and close the descriptor. Nothing is allocated until a slot is touched. The
 * mapping can be unmapped whole, but not split or moved.
 *
 * A child of any kind of fork() has the mapping at the same address, with every
 * slot untouched. It shares nothing with its parent, and may attach afresh.
 */
struct sbo_hello {
	__u32 size;
	__u32 abi;
	__u32 flags;
	__u32 slot_size;
	struct sbo_settings settings;
};

#define SBO_IOC_HELLO _IOWR(0xB9, 0x50, struct sbo_hello)

/**
 * enum sbo_state - where a slot stands. Settings stay current in all but the last.
 * @SBO_STATE_DETACHED: no ticks; ring to get them. A slot starts so, and is so again
 *	once its thread has exited, rested, or slept for some seconds.
 * @SBO_STATE_PENDING: the doorbell rang, and the module is setting up the tick
 * @SBO_STATE_ATTACHED: ticking. The signals are those of the thread that rang.
 * @SBO_STATE_RESTING: no ticks, because the thread switches context so often that
 *	they cost too much, or because it could not be attached just now.
 *	Becomes SBO_STATE_DETACHED in a second or more.
 * @SBO_STATE_REFUSED: the user has too many slots. This is final. The page is never
 *	updated, and is one and the same for all refused slots of the mapping.
 */
enum sbo_state {
	SBO_STATE_DETACHED,
	SBO_STATE_PENDING,
	SBO_STATE_ATTACHED,
	SBO_STATE_RESTING,
	SBO_STATE_REFUSED,
	SBO_NR_STATES
};

#define SBO_STATE_NAMES "detached", "pending", "attached", "resting", "refused"

/* The first counters are always these. All but the first work without a PMU. */
enum sbo_builtin_counter {
	SBO_COUNTER_INSTRUCTIONS, /* retired in user mode */
	SBO_COUNTER_FAULTS, /* page faults, minor and major */
	SBO_COUNTER_PREEMPTIONS, /* involuntary context switches */
	SBO_COUNTER_WAIT_NS, /* time spent runnable, waiting for a CPU */
	SBO_NR_BUILTIN_COUNTERS
};

#define SBO_BUILTIN_COUNTER_NAMES "instructions", "faults", "preemptions", "wait-ns"

/**
 * struct sbo_sample - a thread's signals at its latest tick
 * @epoch: differs whenever the counts below have restarted from 0: on each
 *	attachment, and when the rules change. Never subtract across epochs.
 * @valid: bit N says that @counters[N] counted during the latest tick
 * @holds: bit N says that scenario N holds; a subset of @active
 * @active: bit N says that rule N could be judged. Otherwise it is neither true
 *	nor false, because a counter is missing or not counting.
 * @ticks: ticks so far. Some may be dropped, so measure with @time_ns.
 * @time_ns: time for which the thread has run, in user and kernel mode
 * @counters: events so far
 */
struct sbo_sample {
	__u32 epoch;
	__u32 valid;
	__u32 holds;
	__u32 active;
	__u64 ticks;
	__u64 time_ns;
	__u64 counters[SBO_MAX_COUNTERS];
};

/**
 * struct sbo_names - what the bits and indices of struct sbo_sample stand for
 * @generation: differs after every change of the rules or counters
 * @nr_counters: entries in @counters
 * @nr_scenarios: entries in @scenarios
 * @reserved: zero
 * @counters: their names
 * @scenarios: their names
 */
struct sbo_names {
	__u32 generation;
	__u32 nr_counters;
	__u32 nr_scenarios;
	__u32 reserved;
	char counters[SBO_MAX_COUNTERS][SBO_COUNTER_NAME_SIZE];
	char scenarios[SBO_MAX_RULES][SBO_LABEL_SIZE];
};

enum sbo_phase_id {
	SBO_PHASE_ID_NONE, /* nothing to choose: pin, off, rotate */
	SBO_PHASE_ID_BASE, /* measuring base, or the present choice */
	SBO_PHASE_ID_TRIAL, /* measuring another version */
	SBO_PHASE_ID_ACTION, /* running the winner */
	SBO_NR_PHASE_IDS
};

#define SBO_PHASE_ID_NAMES "none", "base", "trial", "action"

/**
 * struct sbo_choice - the version that a thread has chosen for a function
 * @function: its name, cut to fit
 * @version: the version's name
 * @gain_permille: its speed, where base is 1000; 0 if not measured
 * @switches: how often the running version has changed
 */
struct sbo_choice {
	char function[SBO_FUNCTION_NAME_SIZE];
	char version[SBO_LABEL_SIZE];
	__u32 gain_permille;
	__u32 switches;
};

/**
 * struct sbo_notes - the part of the page that the program writes
 * @tick_ns: asks for a tick shorter than the module's own, from the next ring or
 *	tick on; 0 asks for nothing. Raised to SBO_MIN_TICK_NS.
 * @policy: the enum sbo_policy_id that the thread really follows
 * @phase: enum sbo_phase_id
 * @nr_choices: entries in @choices
 * @head: entries ever put in @ring. Fill @ring[@head % SBO_RING_SIZE], then store
 *	@head + 1 with release order. Never wait: the module counts what it missed.
 * @reserved: zero
 * @choices: for "sboctl top"; the hottest functions, if not all fit
 * @ring: changes of choice, which the next tick passes on as SBO_CMD_SWITCH_EVENT
 *
 * The module trusts none of it. It is zeroed when a different thread rings, and
 * hidden while the slot has no thread.
 */
struct sbo_notes {
	__u32 tick_ns;
	__u32 policy;
	__u32 phase;
	__u32 nr_choices;
	__u32 head;
	__u32 reserved;
	struct sbo_choice choices[SBO_MAX_CHOICES];
	struct sbo_choice ring[SBO_RING_SIZE];
};

/**
 * struct sbo_page - the start of a slot
 * @seq: changes on every tick, and whenever anything up to @notes does: the word
 *	to poll. It is odd during a write. Load it with acquire order, copy,
 *	fence, and try again if it was odd or has changed.
 * @state: enum sbo_state
 * @doorbell: see sbo_page_ring()
 * @tick_ns: the period of the tick, in task time
 * @sample: meaningful in SBO_STATE_ATTACHED; @sample.valid is 0 before the first tick
 * @settings: those in force for this process
 * @names: for @sample
 * @notes: written by the program. The module writes all the rest, and never reads it.
 *
 * Touching a slot for the first time is an ordinary page fault. It never raises a
 * signal, and attaches nothing.
 */
struct sbo_page {
	__u32 seq;
	__u32 state;
	__u32 doorbell;
	__u32 tick_ns;
	struct sbo_sample sample;
	struct sbo_settings settings;
	struct sbo_names names;
	struct sbo_notes notes;
};

#ifndef __KERNEL__
/**
 * sbo_page_ring() - ask for the calling thread to be attached to a slot
 * @page: a slot that no other live thread of the process uses
 *
 * This is a load that faults: no system call, and safe in a signal handler. On
 * return the slot belongs to the caller, whoever had it before, so a slot needs no
 * release and a new thread simply rings one whose thread has gone. Its state is then
 * pending or attached; or still resting, if the same thread rang too soon; or refused.
 * A thread that is attached to one slot gets SBO_STATE_RESTING in any other.
 */
static inline void sbo_page_ring(const struct sbo_page *page)
{
	__u32 offset = __atomic_load_n(&page->doorbell, __ATOMIC_ACQUIRE);

	(void)__atomic_load_n((const char *)page + offset, __ATOMIC_SEQ_CST);
}
#endif

#define SBO_GENL_NAME "sbo"
#define SBO_GENL_VERSION SBO_ABI_VERSION
/* Joining takes CAP_NET_ADMIN, in the initial user and network namespaces. */
#define SBO_GENL_GROUP_EVENTS "events"

/**
 * enum sbo_cmd - netlink commands. A failure comes with an extended ack that says why.
 * @SBO_CMD_UNSPEC: unused
 * @SBO_CMD_GET_POLICY: takes [PID], which must be a process that the caller may
 *	see. Replies with SETTINGS, TICK_NS, NR_ATTACHED and [FOREIGN_PIDS].
 * @SBO_CMD_SET_POLICY: takes [PID], POLICY, [VERSION], [T1_NS], [T2_NS], [SCORE], and
 *	unsets what is omitted. PID alone returns that process to the system's
 *	settings. A process keeps its own across exec; its children do not get
 *	them. Needs CAP_NET_ADMIN.
 * @SBO_CMD_GET_RULES: replies with GENERATION, a COUNTER for each counter, the built-in
 *	ones first, and a RULE for each rule
 * @SBO_CMD_SET_RULES: takes [GENERATION], COUNTER... (without the built-in ones) and
 *	RULE..., and replaces them all at once. Fails with ESTALE if GENERATION is
 *	not the present one. Needs CAP_NET_ADMIN, and CAP_PERFMON for any COUNTER.
 * @SBO_CMD_GET_TASKS: a dump. For each thread with a slot that the caller may see: PID,
 *	TID, UID, COMM, STATE, SETTINGS, TICK_NS, TICKS, TIME_NS, READING...,
 *	SCENARIO..., NOTED_POLICY, PHASE, CHOICE...
 * @SBO_CMD_SWITCH_EVENT: multicast: SEQ, [LOST], CLOCK_NS, PID, TID, COMM, CHOICE
 * @SBO_CMD_SCENARIO_EVENT: multicast: SEQ, [LOST], CLOCK_NS, PID, TID, COMM, SCENARIO...
 *
 * SETTINGS stands for SCOPE, POLICY, [VERSION], T1_NS, T2_NS and SCORE, unnested.
 * "X..." is any number of X. Process ids are in the caller's namespace, but those in
 * events are in the initial one. Strings from the module are printable ASCII.
 */
enum sbo_cmd {
	SBO_CMD_UNSPEC,
	SBO_CMD_GET_POLICY,
	SBO_CMD_SET_POLICY,
	SBO_CMD_GET_RULES,
	SBO_CMD_SET_RULES,
	SBO_CMD_GET_TASKS,
	SBO_CMD_SWITCH_EVENT,
	SBO_CMD_SCENARIO_EVENT,
};

/* One space of attributes serves all commands and nests. Nests need NLA_F_NESTED. */
enum sbo_attr {
	SBO_A_UNSPEC,
	SBO_A_PAD,

	SBO_A_SCOPE, /* u32, enum sbo_scope */
	SBO_A_POLICY, /* u32, enum sbo_policy_id */
	SBO_A_VERSION, /* string: letters, digits, '_' and '-' */
	SBO_A_T1_NS, /* u64, 0 if unset */
	SBO_A_T2_NS, /* u64, 0 if unset */
	SBO_A_SCORE, /* u32, enum sbo_score_id */
	SBO_A_TICK_NS, /* u32 */
	SBO_A_NR_ATTACHED, /* u32, threads that tick and that the caller may see */
	SBO_A_FOREIGN_PIDS, /* flag: the caller is outside the namespaces of events */

	SBO_A_GENERATION, /* u32 */
	SBO_A_COUNTER, /* nest: NAME, TYPE, CONFIG, [CONFIG1], [CONFIG2]; out: [USABLE] */
	SBO_A_RULE, /* nest: NAME, NUMERATOR, [DENOMINATOR], ENTER, LEAVE, [BELOW]; out: [USABLE] */
	SBO_A_NAME, /* string: a rule's is like VERSION; a counter's has no space */
	SBO_A_TYPE, /* u32, as in perf_event_attr; absent from built-in counters */
	SBO_A_CONFIG, /* u64, likewise */
	SBO_A_CONFIG1, /* u64 */
	SBO_A_CONFIG2, /* u64 */
	SBO_A_USABLE, /* flag: this machine has the counter, or all that the rule needs */
	SBO_A_NUMERATOR, /* string, a counter's name; it need not exist */
	SBO_A_DENOMINATOR, /* string, likewise; without it, a second of task time */
	SBO_A_ENTER, /* u64, millionths: the scenario starts above this */
	SBO_A_LEAVE, /* u64, millionths, at most ENTER: and lasts while above this */
	SBO_A_BELOW, /* flag: read "below" for "above", and "least" for "most" */

	SBO_A_PID, /* u32 */
	SBO_A_TID, /* u32 */
	SBO_A_UID, /* u32 */
	SBO_A_COMM, /* string */
	SBO_A_STATE, /* u32, enum sbo_state */
	SBO_A_TICKS, /* u64 */
	SBO_A_TIME_NS, /* u64, task time in this epoch */
	SBO_A_READING, /* nest: NAME, and VALUE if the counter is valid */
	SBO_A_VALUE, /* u64, events in this epoch */
	SBO_A_SCENARIO, /* nest: NAME, [ACTIVE], [HOLDS] */
	SBO_A_ACTIVE, /* flag */
	SBO_A_HOLDS, /* flag */
	SBO_A_NOTED_POLICY, /* u32, enum sbo_policy_id; absent if out of range */
	SBO_A_PHASE, /* u32, enum sbo_phase_id; absent if out of range */
	SBO_A_CHOICE, /* nest: NAME, VERSION (any printable text here), GAIN, SWITCHES */
	SBO_A_GAIN, /* u32, permille */
	SBO_A_SWITCHES, /* u32 */

	SBO_A_SEQ, /* u64, counts all events sent; a gap means the socket overflowed */
	SBO_A_LOST, /* u32, this thread's events before this one that were never sent */
	SBO_A_CLOCK_NS, /* u64, CLOCK_MONOTONIC */

	__SBO_A_MAX,
	SBO_A_MAX = __SBO_A_MAX - 1
};

#endif /* _UAPI_LINUX_SBO_H */
