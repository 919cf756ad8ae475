/* SPDX-License-Identifier: MIT */
/*
 * The function record: what the plugin emits for each versioned function, and
 * what its trampoline expects of libsbo. sboctl reads the records from the ELF
 * file. Programs do not include this header.
 */
#ifndef SBO_RECORD_H
#define SBO_RECORD_H

#include <stdint.h>

#define SBO_RECORD_ABI 1

#define SBO_RECORD_SECTION "sbo_records"
#define SBO_CELL_SECTION "sbo_cells"
#define SBO_RECORD_ALIGN 8

/* Versions of one function, base included. */
#define SBO_MAX_VERSIONS 32
/* Bytes in the name of a version or a scenario, with its NUL. */
#define SBO_NAME_SIZE 32

/*
 * Instruction set levels, each of which includes those before it. On arm64,
 * "dotprod" is ARMv8.2-A with the dot product extension.
 */
#define SBO_NR_ISA_LEVELS 4
#define SBO_ISA_NAMES_X86_64 "baseline", "v2", "v3", "v4"
#define SBO_ISA_NAMES_AARCH64 "baseline", "dotprod", "sve", "sve2"

/*
 * The code of version V of function F is the symbol "F.sbo.V", and its copy of a
 * callee G is "G.sbo.V.N". N is F's position in the plan, from 1, or 0 for the
 * copies that functions outside a plan share. In V, '_' stands for '-'. The
 * trampoline is F itself, with its slow path in "F.sbo_slow". GCC may append
 * suffixes of its own, such as ".isra.0" or ".cold", to any of these.
 */
#define SBO_SYMBOL_INFIX ".sbo."
#define SBO_SYMBOL_SLOW ".sbo_slow"

enum sbo_record_flags {
	/* The alternate scheme: all functions with this flag switch together. */
	SBO_RECORD_ALTERNATE = 1 << 0,
	/* Calls are too short to time. The trampoline reads sbo_cell.version alone. */
	SBO_RECORD_FIXED = 1 << 1,
	/* Training measured @start and the gains. Otherwise @start is all base. */
	SBO_RECORD_TRAINED = 1 << 2,
	/*
	 * An inline function or a template. Records of one name that have this flag
	 * describe one function, and the linker kept the trampoline of only one.
	 */
	SBO_RECORD_COMDAT = 1 << 3,
};

/**
 * struct sbo_record_version - one way in which a function was compiled
 * @name: what SBO_POLICY=pin: and the report call it
 * @recipe: the presets and the profile it was made from, for people to read
 * @scenarios: names of the scenarios bound to it, separated by spaces
 * @gain_permille: its speed in training, where base is 1000; 0 if not measured
 * @isa: the instruction set level it needs
 * @reserved: zero
 */
struct sbo_record_version {
	uint32_t name;
	uint32_t recipe;
	uint32_t scenarios;
	uint16_t gain_permille;
	uint8_t isa;
	uint8_t reserved;
};

/**
 * struct sbo_record - a function, in the read-only SBO_RECORD_SECTION
 * @size: bytes in the record and its strings, a multiple of SBO_RECORD_ALIGN. Zero
 *	marks SBO_RECORD_ALIGN bytes of padding between records.
 * @abi: SBO_RECORD_ABI. A function whose record has another runs base.
 * @flags: enum sbo_record_flags
 * @name: the name as the source spells it
 * @symbol: the name as the linker spells it
 * @file: the source file
 * @note: why the function or some version of it was left out; may be empty
 * @share_ppm: its share of the run time in training; 0 if not measured
 * @plan_index: its position in the plan, from 1; 0 if it is in no plan
 * @start: for each instruction set level, the version to run first
 * @nr_versions: 0 for a function that was left alone, which has no cell
 * @versions: base first, then the others in the order the user listed them
 *
 * A record holds no pointer. Each string is the offset, from the start of the
 * record, of text that ends in a NUL.
 */
struct sbo_record {
	uint32_t size;
	uint16_t abi;
	uint16_t flags;
	uint32_t name;
	uint32_t symbol;
	uint32_t file;
	uint32_t note;
	uint32_t share_ppm;
	uint32_t plan_index;
	uint8_t start[SBO_NR_ISA_LEVELS];
	uint32_t nr_versions;
	struct sbo_record_version versions[];
};

static inline const char *sbo_record_string(const struct sbo_record *record, uint32_t offset)
{
	return (const char *)record + offset;
}

/**
 * struct sbo_cell - a function's process-wide state; SBO_CELL_SECTION is an array of these
 * @record: set by the plugin
 * @slot_offset: where the function's slot lies from sbo_tls.slots. Starts as 0.
 * @version: what a SBO_RECORD_FIXED function runs, in every thread. Starts as 0.
 */
struct sbo_cell {
	const struct sbo_record *record;
	uint32_t slot_offset;
	uint32_t version;
};

/**
 * struct sbo_slot - the part of a function's per-thread state that its trampoline reads
 * @countdown: calls left before the slow path. The trampoline decrements it.
 * @version: what those calls run
 */
struct sbo_slot {
	int32_t countdown;
	uint32_t version;
};

/**
 * struct sbo_tls - the hidden, initial-exec thread-local variable "sbo_tls"
 * @slots: NULL until libsbo has given this thread its slots
 * @poll: a word that changes when libsbo has news to read; valid once @slots is set
 * @work: source-level work done by this thread. A version adds its loops' trip
 *	counts, which are equal in all versions, and nothing for the call itself.
 * @seen: the value of *@poll that libsbo last acted on
 * @spare: for libsbo's own use
 */
struct sbo_tls {
	char *slots;
	const uint32_t *poll;
	uint64_t work;
	uint32_t seen;
	uint32_t spare;
};

/*
 * A trampoline does this, where a version number that is out of range runs base:
 *
 *	if (sbo_tls.slots && *sbo_tls.poll == sbo_tls.seen) {
 *		slot = sbo_tls.slots + cell.slot_offset;
 *		if (--slot->countdown >= 0)
 *			return versions[slot->version](arguments);
 *	}
 *	token = sbo_enter(&cell);
 *	if (token <= SBO_TOKEN_VERSION_MASK)
 *		return versions[token](arguments);
 *	result = versions[token & SBO_TOKEN_VERSION_MASK](arguments);
 *	sbo_leave(&cell, token);
 *	return result;
 *
 * An exception or a longjmp() skips sbo_leave(), and a coroutine may reach it on
 * another thread.
 *
 * Objects refer to both functions weakly and make sbo_tls a common symbol, so that
 * they run base when linked without libsbo. sbo_tls, or else the otherwise unused
 * symbol "sbo_link", makes the linker take the library with its constructor.
 */
#define SBO_TOKEN_VERSION_MASK 0xff

uint64_t sbo_enter(struct sbo_cell *cell);
void sbo_leave(struct sbo_cell *cell, uint64_t token);

#endif /* SBO_RECORD_H */
