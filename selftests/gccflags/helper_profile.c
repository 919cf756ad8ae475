// SPDX-License-Identifier: GPL-3.0-or-later
/* helper_profile GROUP DUMP...: prints a profile file that holds the dumps as one group. */

#include <err.h>
#include <stdlib.h>

#include "format/profile.h"

int main(int argc, char **argv)
{
	struct sbo_profile profile = {};

	for (int i = 2; i < argc; i++) {
		const char *problem = sbo_profile_add_dump(&profile, argv[i]);

		if (problem)
			errx(EXIT_FAILURE, "%s", problem);
	}
	sbo_profile_write_header(stdout);
	sbo_profile_write_group(argv[1], stdout);
	sbo_for_each(function, &profile.functions)
		sbo_profile_write_function(function, NULL, stdout);
	sbo_profile_free(&profile);
	return EXIT_SUCCESS;
}
