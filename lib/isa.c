// SPDX-License-Identifier: MIT
#include <stdint.h>

#include <sbo/isa.h>
#include <sbo/record.h>

#ifdef __aarch64__

#include <asm/hwcap.h>
#include <sys/auxv.h>

unsigned int sbo_detect_isa(void)
{
	const unsigned long dotprod = HWCAP_ATOMICS | HWCAP_ASIMDRDM | HWCAP_CRC32 | HWCAP_ASIMDDP;
	const unsigned long sve = HWCAP_SVE | HWCAP_FPHP | HWCAP_ASIMDHP;
	unsigned long features = getauxval(AT_HWCAP);

	if (~features & dotprod)
		return 0;
	if (~features & sve)
		return 1;
	return getauxval(AT_HWCAP2) & HWCAP2_SVE2 ? 3 : 2;
}

#else

#include <cpuid.h>

/* The words of cpuid that matter, in the order of glibc's table of leaves. */
enum word {
	LEAF_1_ECX,
	LEAF_7_EBX,
	LEAF_80000001_ECX,
	NR_WORDS
};
enum {
	EAX,
	EBX,
	ECX,
	EDX,
	NR_REGISTERS
};

#define XCR0_AVX 0x06
#define XCR0_AVX512 0xe6

static const uint32_t needs[SBO_NR_ISA_LEVELS - 1][NR_WORDS] = {
	{ bit_SSE3 | bit_SSSE3 | bit_CMPXCHG16B | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT, 0,
	  bit_LAHF_LM },
	{ bit_AVX | bit_FMA | bit_MOVBE | bit_F16C, bit_AVX2 | bit_BMI | bit_BMI2, bit_LZCNT },
	{ 0, bit_AVX512F | bit_AVX512DQ | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL, 0 },
};

/* As <sys/platform/x86.h> has it since glibc 2.33. Weak, for musl and static links. */
struct glibc_leaf {
	uint32_t present[NR_REGISTERS];
	uint32_t usable[NR_REGISTERS];
};

const struct glibc_leaf *__x86_get_cpu_feature_leaf(unsigned int index) __attribute__((weak));

static void ask_cpu(uint32_t *words)
{
	uint32_t eax, ebx, ecx, edx, max_leaf, saved_state = 0;

	__cpuid(0, max_leaf, ebx, ecx, edx);
	__cpuid(1, eax, ebx, words[LEAF_1_ECX], edx);
	__cpuid(0x80000001, eax, ebx, words[LEAF_80000001_ECX], edx);
	if (max_leaf >= 7)
		__cpuid_count(7, 0, eax, words[LEAF_7_EBX], ecx, edx);
	if (words[LEAF_1_ECX] & bit_OSXSAVE)
		asm volatile("xgetbv" : "=a"(saved_state), "=d"(edx) : "c"(0));
	if (~saved_state & XCR0_AVX)
		words[LEAF_1_ECX] &= ~bit_AVX;
	if (~saved_state & XCR0_AVX512)
		words[LEAF_7_EBX] &= ~bit_AVX512F;
}

unsigned int sbo_detect_isa(void)
{
	uint32_t words[NR_WORDS] = {};
	unsigned int level;

	/* cpuid traps in a virtual machine, and glibc has already paid for it. */
	if (__x86_get_cpu_feature_leaf) {
		for (unsigned int i = 0; i < NR_WORDS; i++)
			words[i] =
				__x86_get_cpu_feature_leaf(i)->usable[i == LEAF_7_EBX ? EBX : ECX];
	} else {
		ask_cpu(words);
	}
	for (level = 0; level < SBO_NR_ISA_LEVELS - 1; level++) {
		for (unsigned int i = 0; i < NR_WORDS; i++) {
			if (needs[level][i] & ~words[i])
				return level;
		}
	}
	return level;
}

#endif
