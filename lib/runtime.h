/* SPDX-License-Identifier: MIT */
/*
 * libsbo's state. Each executable or shared object that links the library has a
 * struct sbo_copy. All copies share one struct sbo_runtime, which holds the threads
 * and points to no code, so that any copy can be unloaded.
 */
#ifndef SBO_RUNTIME_H
#define SBO_RUNTIME_H

#include <pthread.h>
#include <semaphore.h>

#include <sbo.h>

#include "clock.h"
#include "policy/adaptive.h"
#include "policy/oaaao.h"

#pragma GCC visibility push(hidden)

/* Raise this with any change to the structures below. Copies that differ do not share. */
#define SBO_RUNTIME_LAYOUT 1

/* Threads alive at once. Further ones run what the process has found best. */
#define SBO_MAX_THREADS 1024
#define SBO_CACHE_LINE 64
#define SBO_LARGEST_PAGE 65536
/* Follows enum sbo_policy_id. */
#define SBO_POLICY_ID_CUSTOM SBO_NR_POLICY_IDS

/**
 * struct sbo_thread - what the copies know about one thread. A later thread reuses it.
 * @epoch: raised, by any thread, when all orders are void. The self engine's word to poll.
 * @busy: nonzero while the library works on this structure or the thread's states
 * @owner: the thread's pthread_self(), with a lowest bit that flips at each claim
 * @exited: posted by libc when the thread exits
 * @tid: the thread's id
 * @index: its place in sbo_runtime.threads, and in each module
 * @regime: raised when the policies have to start afresh
 * @rotations: its calls under rotate
 * @policy: the one it last followed: enum sbo_policy_id or SBO_POLICY_ID_CUSTOM
 * @fresh: claimed by a new thread, and not yet set up
 * @attached: the module ticks for it
 * @now_ns: the clock at its latest entry
 * @attach_at_ns: when it will have run long enough to be worth attaching
 * @next_sample_ns: when the log will take another sample of its speed
 * @page: its page, once it has rung
 * @seq: the page's sequence number as last read
 * @names_generation: that of the page's names as last read
 * @sample: the page's sample as last read; zeroes unless @attached
 * @settings: those in force
 * @oaaao: that policy's state
 * @noted: the function in each of the page's choices, and how hot it is
 */
struct sbo_thread {
	uint32_t epoch;
	uint32_t busy;
	uintptr_t owner;
	sem_t exited;
	uint32_t tid;
	uint32_t index;
	uint32_t regime;
	uint32_t rotations;
	uint8_t policy;
	bool fresh;
	bool attached;
	uint64_t now_ns;
	uint64_t attach_at_ns;
	uint64_t next_sample_ns;
	struct sbo_page *page;
	uint32_t seq;
	uint32_t names_generation;
	struct sbo_sample sample;
	struct sbo_settings settings;
	struct sbo_oaaao oaaao;
	struct {
		uint32_t id;
		uint32_t heat;
	} noted[SBO_MAX_CHOICES];
} __attribute__((aligned(SBO_CACHE_LINE)));

/**
 * struct sbo_function_state - one function in one thread
 * @slot: what the trampoline reads
 * @granted: what the slot's countdown was last set to
 * @epoch: the thread's, when @order was given
 * @regime: the thread's, when the policy's state was last cleared
 * @tid: the thread that @order was given to
 * @names_generation: the thread's, when @order was given
 * @switches: changes of running version
 * @noted_seq: the page's sequence number when the choice was last written there
 * @heat: the number of ticks after which the function was called
 * @policy: the one that gave @order
 * @lost: timed calls of this burst that never returned
 * @order: the policy's latest
 * @burst: what has come of it so far
 * @checked_ns: when the slow path last ran
 * @open_token: that of the timed call in progress, or 0
 * @open_work: sbo_tls.work at its start
 * @open_frame: where the stack was at its start
 * @adaptive: the state of that policy
 * @words: the same memory, as the program's own policy sees it
 */
struct sbo_function_state {
	struct sbo_slot slot;
	int32_t granted;
	uint32_t epoch;
	uint32_t regime;
	uint32_t tid;
	uint32_t names_generation;
	uint32_t switches;
	uint32_t noted_seq;
	uint32_t heat;
	uint8_t policy;
	uint8_t lost;
	struct sbo_order order;
	struct sbo_burst burst;
	uint64_t checked_ns;
	uint64_t open_token;
	uint64_t open_work;
	uintptr_t open_frame;
	union {
		struct sbo_adaptive adaptive;
		uint64_t words[sizeof(struct sbo_adaptive) / sizeof(uint64_t)];
	};
};

/**
 * struct sbo_area - the start of one thread's part of a module; its states follow
 * @spare_slot: serves the cells that have no state, whose offset is 0. It runs base.
 * @epoch: the thread's, when the countdowns were last cut short
 * @work_seen: sbo_tls.work as last added to the thread's progress
 */
struct sbo_area {
	struct sbo_slot spare_slot;
	uint32_t epoch;
	uint64_t work_seen;
};

/**
 * struct sbo_function - one function, for all threads
 * @menu: its versions. The record is NULL if this library cannot read it.
 * @module: where its states are
 * @cell: its cell; gone once the copy is unloaded
 * @leader: the function whose state it shares in the alternate scheme; or itself
 * @follower: the next function with the same leader
 * @state_offset: of its state in an area; 0 if it has none
 * @tally_offset: of its struct sbo_tally in a thread's tallies
 * @id: what the report calls it
 * @learned: the latest choice that any thread has proven, or SBO_NO_VERSION
 * @fixed: the order behind its cell's version
 */
struct sbo_function {
	struct sbo_menu menu;
	struct sbo_module *module;
	struct sbo_cell *cell;
	struct sbo_function *leader;
	struct sbo_function *follower;
	uint32_t state_offset;
	uint32_t tally_offset;
	uint32_t id;
	uint8_t learned;
	struct sbo_order fixed;
};

/**
 * struct sbo_module - one mapping, for the cells of a copy or for one registered function
 * @next: in sbo_copy.modules, and then in sbo_runtime.retired
 * @size: of the mapping
 * @areas: a struct sbo_area for each thread, @area_size apart
 * @area_size: a whole number of cache lines
 * @tallies: for each thread, @tallies_size apart; NULL without a report
 * @tallies_size: a whole number of cache lines
 * @max_threads: how many areas there are
 * @nr_functions: entries in @functions
 * @functions: in the order of their cells
 */
struct sbo_module {
	struct sbo_module *next;
	size_t size;
	char *areas;
	size_t area_size;
	char *tallies;
	size_t tallies_size;
	uint32_t max_threads;
	uint32_t nr_functions;
	struct sbo_function functions[];
};

/**
 * struct sbo_runtime - what the process has only one of
 * @clock: the scale and origin of all times
 * @log: what the report will tell; NULL if none was asked for
 * @pages: the module's slots, @slot_size apart; NULL under the self engine
 * @slot_size: as the module gave it
 * @isa: the highest level that versions may use
 * @variables: the settings in the environment
 * @has_policy: SBO_POLICY is among them
 * @has_exit_key: @exit_key is usable
 * @has_trace_key: @trace_key is usable
 * @settings: those in force at start-up
 * @exit_key: makes libc post sbo_thread.exited
 * @trace_key: see sbo_runtime_leave_trace()
 * @nr_copies: those that have started and not retired
 * @nr_functions: ids given out
 * @retired: the modules of copies that have run their destructor
 * @nr_threads: entries of @threads that were ever used
 * @threads: untouched beyond @nr_threads
 */
struct sbo_runtime {
	struct sbo_clock clock;
	struct sbo_log *log;
	char *pages;
	uint32_t slot_size;
	unsigned int isa;
	struct sbo_settings variables;
	bool has_policy;
	bool has_exit_key;
	bool has_trace_key;
	struct sbo_settings settings;
	pthread_key_t exit_key;
	pthread_key_t trace_key;
	uint32_t nr_copies;
	uint32_t nr_functions;
	struct sbo_module *retired;
	uint32_t nr_threads;
	struct sbo_thread threads[SBO_MAX_THREADS];
};

typedef void (*sbo_custom_step_fn)(const struct sbo_thread *thread, uint64_t *state,
				   const struct sbo_view *view, struct sbo_order *order);

/**
 * struct sbo_copy - what belongs to one executable or shared object
 * @runtime: NULL before init_sbo(), or if there was no memory
 * @retired: its destructor has run
 * @cells: the module of the plugin's functions, or NULL
 * @modules: that one, and those of registered functions
 * @custom_step: stands in for the adaptive policy, unless NULL
 * @custom_changes: calls of sbo_set_policy()
 */
struct sbo_copy {
	struct sbo_runtime *runtime;
	bool retired;
	struct sbo_module *cells;
	struct sbo_module *modules;
	sbo_custom_step_fn custom_step;
	uint32_t custom_changes;
};

extern struct sbo_copy sbo_copy;
extern __thread struct sbo_tls sbo_tls;

/* The linker defines these if any object has a cell. */
extern struct sbo_cell __start_sbo_cells[] __attribute__((weak, visibility("hidden")));
extern struct sbo_cell __stop_sbo_cells[] __attribute__((weak, visibility("hidden")));

static inline struct sbo_area *sbo_area_of(const struct sbo_module *module, unsigned int thread)
{
	return (struct sbo_area *)(module->areas + thread * module->area_size);
}

static inline struct sbo_function_state *sbo_state_of(const struct sbo_function *function,
						      unsigned int thread)
{
	return (void *)((char *)sbo_area_of(function->module, thread) + function->state_offset);
}

static inline void sbo_thread_void_orders(struct sbo_thread *thread)
{
	__atomic_add_fetch(&thread->epoch, 1, __ATOMIC_RELEASE);
}

static inline void sbo_thread_unlock(struct sbo_thread *thread)
{
	__atomic_store_n(&thread->busy, 0, __ATOMIC_RELEASE);
}

/* At start-up and exit. These make system calls, and change errno. */
void sbo_retire(void);
struct sbo_runtime *sbo_runtime_get(void);
void sbo_runtime_leave_trace(struct sbo_runtime *runtime);
void *sbo_map(size_t size);
void sbo_wipe_on_fork(void *start, size_t size);
void sbo_read_variables(struct sbo_runtime *runtime);
struct sbo_module *sbo_module_create(struct sbo_cell *cells, size_t nr_cells, bool copy_records);

/* The rest is safe wherever a trampoline can run. */
void sbo_resolve_settings(const struct sbo_runtime *runtime, const struct sbo_settings *published,
			  struct sbo_settings *settings);
void sbo_module_fix(struct sbo_module *module, const struct sbo_settings *settings);
const char *sbo_reason_name(enum sbo_reason reason);
uint32_t sbo_thread_id(void);
struct sbo_thread *sbo_thread_lock(void);
void sbo_thread_refresh(struct sbo_thread *thread);
void sbo_thread_apply(struct sbo_thread *thread, const struct sbo_settings *settings);
uint64_t sbo_function_enter(struct sbo_function *function);
void sbo_function_leave(struct sbo_function *function, uint64_t token, const uint64_t *stated_work);
void sbo_decide(struct sbo_function *function, struct sbo_thread *thread,
		struct sbo_function_state *state);
unsigned int sbo_measured_speed(const struct sbo_function *function,
				const struct sbo_thread *thread, unsigned int version);

#pragma GCC visibility pop

#endif /* SBO_RUNTIME_H */
