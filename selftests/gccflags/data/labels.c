// SPDX-License-Identifier: GPL-3.0-or-later
/* Two interpreters. One keeps its label addresses to itself, and one hands them out. */

#include <stdio.h>

int interpret(const unsigned char *code, int value)
{
	static const void *const handlers[] = { &&halt, &&add, &&triple };

	goto *handlers[*code++];
add:
	value += 5;
	goto *handlers[*code++];
triple:
	value *= 3;
	goto *handlers[*code++];
halt:
	return value;
}

int resume(void **where, int value)
{
	if (*where)
		goto **where;
odd:
	*where = &&even;
	return value + 1;
even:
	*where = &&odd;
	return value * 2;
}

int main(void)
{
	static const unsigned char code[] = { 1, 2, 2, 1, 0 };
	void *where = NULL;

	for (int i = 0; i < 100; i++)
		printf("%d %d\n", interpret(code + i % 4, i), resume(&where, i));
	return 0;
}
