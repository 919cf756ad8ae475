// SPDX-License-Identifier: GPL-3.0-or-later
/* helper_as UID COMMAND...: runs a command as that user, who need not have an account. */
#include <err.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/process.h"

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: helper_as UID COMMAND...");

	become(strtoul(argv[1], NULL, 10));
	execvp(argv[2], argv + 2);
	err(127, "%s", argv[2]);
}
