/* SPDX-License-Identifier: MIT */
/*
 * Records, cells and a trampoline written by hand, so that the library is tested on its
 * own and with any compiler, libc or sanitizer.
 */
#ifndef FIXTURE_H
#define FIXTURE_H

#include <stddef.h>
#include <time.h>

#include <sbo.h>
#include <sbo/record.h>

enum {
	BASE,
	QUICK,
	SLOW,
	NR_VERSIONS
};

struct fixture_record {
	struct sbo_record record;
	struct sbo_record_version versions[NR_VERSIONS];
	char name[32], base[8], quick[8], slow[8], empty[8], scenarios[32];
} __attribute__((aligned(SBO_RECORD_ALIGN)));

#define FIXTURE_AT(member) offsetof(struct fixture_record, member)
#define FIXTURE_VERSION(member, bound)                                             \
	{                                                                          \
		FIXTURE_AT(member), FIXTURE_AT(member), FIXTURE_AT(bound), 0, 0, 0 \
	}

/* Defines the cell @function. Further arguments are initialisers that override the record's. */
#define DEFINE_CELL(function, ...)                                                         \
	static const struct fixture_record function##_record = {                           \
		.record = { .size = sizeof(struct fixture_record),                         \
			    .abi = SBO_RECORD_ABI,                                         \
			    .name = FIXTURE_AT(name),                                      \
			    .symbol = FIXTURE_AT(name),                                    \
			    .file = FIXTURE_AT(empty),                                     \
			    .note = FIXTURE_AT(empty),                                     \
			    .nr_versions = NR_VERSIONS },                                  \
		.versions = { FIXTURE_VERSION(base, empty), FIXTURE_VERSION(quick, empty), \
			      FIXTURE_VERSION(slow, scenarios) },                          \
		.name = #function,                                                         \
		.base = "base",                                                            \
		.quick = "quick",                                                          \
		.slow = "slow",                                                            \
		__VA_ARGS__                                                                \
	};                                                                                 \
	static struct sbo_cell function __attribute__((                                    \
		section(SBO_CELL_SECTION), used)) = { .record = &function##_record.record }

#pragma GCC diagnostic ignored "-Woverride-init"

extern __thread struct sbo_tls sbo_tls
	__attribute__((visibility("hidden"), tls_model("initial-exec")));

typedef void (*fixture_body)(unsigned int version);

/* Runs @body as the version that the library picks, and returns that version. */
static inline __attribute__((no_sanitize("thread"))) unsigned int call(struct sbo_cell *cell,
								       fixture_body body)
{
	uint64_t token;

	if (sbo_tls.slots && *(const volatile uint32_t *)sbo_tls.poll == sbo_tls.seen) {
		struct sbo_slot *slot = (struct sbo_slot *)(sbo_tls.slots + cell->slot_offset);

		if (--slot->countdown >= 0) {
			token = slot->version;
			body(token);
			return token;
		}
	}
	/* NOLINTBEGIN(bugprone-signal-handler): the tests show that both are safe there */
	token = sbo_enter(cell);
	body(token & SBO_TOKEN_VERSION_MASK);
	if (token > SBO_TOKEN_VERSION_MASK)
		sbo_leave(cell, token);
	/* NOLINTEND(bugprone-signal-handler) */
	return token & SBO_TOKEN_VERSION_MASK;
}

static inline void spin(unsigned int trips)
{
	while (trips--)
		asm volatile("");
}

/* The versions are so far apart that a busy machine cannot reorder them. */
static inline void work(unsigned int version)
{
	spin(version == QUICK ? 500 : version == BASE ? 4000 : 8000);
}

static inline void nothing(unsigned int version __attribute__((unused)))
{
}

static inline double seconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec + now.tv_nsec * 1e-9;
}

/* Calls for so much CPU time, and returns the version that ran most. */
static inline unsigned int run_for(double duration, struct sbo_cell *cell, fixture_body body)
{
	double end = seconds(CLOCK_THREAD_CPUTIME_ID) + duration;
	unsigned long calls[NR_VERSIONS] = {};
	unsigned int most = 0;

	while (seconds(CLOCK_THREAD_CPUTIME_ID) < end) {
		for (int i = 0; i < 16; i++)
			calls[call(cell, body)]++;
	}
	for (unsigned int i = 0; i < NR_VERSIONS; i++)
		most = calls[i] > calls[most] ? i : most;
	return most;
}

#endif /* FIXTURE_H */
