// SPDX-License-Identifier: GPL-3.0-or-later
/* Blends the text of a file, or of standard input, over a picture, and prints a checksum. */
#include <err.h>
#include <stdio.h>

#include "blend.h"

#define SIZE 8192
#define PASSES 40000

int main(int argc, char **argv)
{
	static unsigned char picture[SIZE], layer[SIZE];
	FILE *file = argc > 1 ? fopen(argv[1], "r") : stdin;
	unsigned int sum = 0;

	if (!file || (argc > 1 && *argv[1] == '-') || !fread(layer, 1, SIZE, file))
		errx(2, "usage: prog [FILE]");
	for (int pass = 0; pass < PASSES; pass++)
		blend(picture, layer, SIZE - pass % 3);
	for (int i = 0; i < SIZE; i++)
		sum = sum * 31 + picture[i];
	printf("%u\n", sum);
	return 0;
}
