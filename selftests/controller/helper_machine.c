// SPDX-License-Identifier: GPL-3.0-or-later
/* helper_machine ROOT: what "sboctl doctor" would say of the machine whose files are in ROOT. */
#include "live/checks.h"

int main(int argc, char **argv)
{
	json_t *checks;

	if (argc != 2)
		return 2;
	checks = json_array();
	check_machine(checks, argv[1]);
	print_json(stdout, json_pack("{s:o}", "checks", checks));
	return 0;
}
