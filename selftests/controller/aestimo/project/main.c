// SPDX-License-Identifier: GPL-3.0-or-later
/* An input holds "KIND COUNT THRESHOLD". The kinds crash, hang and lie do that only with PGO. */

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "work.h"

int main(int argc, char **argv)
{
	FILE *input = argc == 2 ? fopen(argv[1], "r") : NULL;
	unsigned int count, threshold;
	char kind[8];

	if (!input || fscanf(input, "%7s %u %u", kind, &count, &threshold) != 3)
		return 3;
	if (built_with_pgo && !strcmp(kind, "crash"))
		raise(SIGKILL);
	if (built_with_pgo && !strcmp(kind, "hang"))
		pause();
	if (built_with_pgo && !strcmp(kind, "lie"))
		count++;
	printf("%u\n", (strcmp(kind, "mix") ? fold_all : mix_all)(count, threshold));
	return fclose(input);
}
