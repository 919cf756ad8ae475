// SPDX-License-Identifier: GPL-3.0-or-later
#include "cli.h"
#include "tree.h"

char *tree_path(const char *relative)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *self = g_file_read_link("/proc/self/exe", &error);
	g_autofree char *root = NULL;

	if (!self)
		exit(cli_fail("cannot find SBO's files: %s; mount /proc", error->message));
	root = g_canonicalize_filename("../..", self);
	return g_build_filename(root, relative, NULL);
}
