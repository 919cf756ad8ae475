// SPDX-License-Identifier: GPL-3.0-or-later
/* Every way of passing and returning a value, and of leaving a function. */

#include <complex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair {
	int count;
	float weight;
};

struct large {
	long cells[20];
};

typedef int quad __attribute__((vector_size(16)));

static jmp_buf recovery;

static struct pair swap_pair(struct pair pair)
{
	return (struct pair){ (int)pair.weight, (float)pair.count };
}

static struct large scale_large(struct large value, signed char factor)
{
	for (int i = 0; i < 20; i++)
		value.cells[i] = value.cells[i] * factor + i;
	return value;
}

static double many(char a, short b, int c, long d, void *e, _Bool f, unsigned char g, float h,
		   long double i, __int128 j, double complex k)
{
	return (double)(a + b + c + d + !e + f + g + h + i + (j >> 64)) + cimag(k);
}

static long double complex conjugate(long double complex value)
{
	return ~value;
}

static quad twice(quad value)
{
	return value + value;
}

static int through_address(int value)
{
	char text[16];

	snprintf(text, sizeof(text), "%d", value);
	memcpy(&value, text, 1);
	return value;
}

static int corner(int size, int grid[size][size])
{
	int row[size];

	memcpy(row, grid[size - 1], sizeof(row));
	return row[size - 1];
}

static int add_all(int count, ...)
{
	va_list terms;
	int sum = 0;

	va_start(terms, count);
	while (count--)
		sum += va_arg(terms, int);
	va_end(terms);
	return sum;
}

static int next_ticket(void)
{
	static int ticket;

	return ++ticket;
}

__attribute__((const)) static int steps(unsigned int value)
{
	return value == 1 ? 0 : 1 + steps(value % 2 ? 3 * value + 1 : value / 2);
}

__attribute__((noreturn)) static void give_up(int code)
{
	longjmp(recovery, code);
}

static int attempt(int code)
{
	if (setjmp(recovery))
		return code;
	give_up(code);
}

int main(int argc, char **argv)
{
	int grid[2][2] = { { 1, 2 }, { 3, 4 } };
	struct large large = {};

	for (int i = argc; i < 200; i++) {
		large = scale_large(large, (signed char)(i % 3 - 1));
		printf("%d %ld %a %Lg %d ", swap_pair((struct pair){ i, 2.5f }).count,
		       large.cells[7],
		       many(-1, -2, i, 4, argv, i & 1, 200, 0.5f, 1.5L, (__int128)i << 64, I * i),
		       cimagl(conjugate(I * i)), twice((quad){ 1, i, 3, 4 })[1]);
		printf("%d %d %d %d %d %d\n", through_address(i), corner(argc + 1, grid),
		       add_all(2, i, 5), next_ticket(), steps(i), attempt(i));
	}
	return 0;
}
