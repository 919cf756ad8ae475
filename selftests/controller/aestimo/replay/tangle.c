// SPDX-License-Identifier: GPL-3.0-or-later
/* Calls that an inliner finds awkward: recursive, aliased, variadic, in macros, through pointers. */

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#define TWICE(call) ((call) + (call))
#define STIR(x) ((x) = (x)*31 + ((x) >> 7), (x) ^= (x) << 3, (x) += (x) / 7, (x) ^= (x) % 13)

static jmp_buf back;
static unsigned int calls;

static unsigned int leaf(unsigned int x)
{
	STIR(x), STIR(x), STIR(x);
	return x & 1 ? x + calls++ : x;
}

static unsigned int other_name(unsigned int x) __attribute__((alias("leaf")));
static unsigned int ping(unsigned int depth);

static unsigned int pong(unsigned int depth)
{
	return depth ? ping(depth - 1) * 3 + TWICE(leaf(depth)) : 1;
}

static unsigned int ping(unsigned int depth)
{
	return depth ? pong(depth - 1) ^ ping(depth / 2) ^ other_name(depth) : 2;
}

static unsigned int sum(int count, ...)
{
	unsigned int total = 0;
	va_list terms;

	va_start(terms, count);
	while (count--)
		total += leaf(va_arg(terms, unsigned int));
	va_end(terms);
	return total;
}

static unsigned int apply(unsigned int (*function)(unsigned int), unsigned int count)
{
	unsigned int total = 0;

	for (unsigned int i = 0; i < count; i++)
		total += total > 1000 ? function(i) : leaf(total) * 3;
	return total;
}

static void escape(unsigned int x)
{
	printf("%u\n", leaf(x));
	longjmp(back, 1);
}

int main(void)
{
	if (!setjmp(back))
		escape(apply(ping, 12));
	printf("%u\n", apply(pong, 9));
	printf("%u\n", sum(2, 5U, calls));
	return 0;
}
