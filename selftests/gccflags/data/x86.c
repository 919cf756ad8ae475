// SPDX-License-Identifier: GPL-3.0-or-later
/* Code that has its own ideas about instructions and registers. */

#include <emmintrin.h>
#include <stdio.h>

typedef int wide __attribute__((vector_size(32)));

struct boxed {
	wide lanes;
};

__attribute__((noipa)) struct boxed negate(struct boxed box)
{
	return (struct boxed){ -box.lanes };
}

static int relay(const struct boxed *box)
{
	return negate(*box).lanes[7];
}

int passes_wide(int value)
{
	struct boxed box = { { 1, 2, 3, 4, 5, 6, 7, value } };

	return relay(&box);
}

int intrinsics(int value)
{
	return _mm_cvtsi128_si32(_mm_add_epi32(_mm_set1_epi32(value), _mm_set1_epi32(9)));
}

int numbered_label(int value)
{
	asm("jmp 1f\n\tinc %0\n1: add $2, %0" : "+r"(value));
	return value;
}

__attribute__((noinline)) int named_label(int value)
{
	asm("jmp only_once\n\tinc %0\nonly_once: add $3, %0" : "+r"(value));
	return value;
}

__attribute__((target("sse3"))) int own_target(int value)
{
	return value * 5;
}

__attribute__((target_clones("default", "avx2"))) int own_clones(int value)
{
	return value * 7;
}

__attribute__((noinline)) int prefers_first(void)
{
	static volatile int first = 1;

	return first;
}

static int (*choose(void))(int)
{
	return prefers_first() ? intrinsics : numbered_label;
}

int chosen(int value) __attribute__((ifunc("choose")));

int main(void)
{
	for (int i = 0; i < 50; i++)
		printf("%d %d %d %d %d %d\n", passes_wide(i), numbered_label(i), named_label(i),
		       own_target(i), own_clones(i), chosen(i));
	return 0;
}
