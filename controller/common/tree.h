/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The installed tree, which is found from sboctl's own path so that it can be moved. */
#ifndef SBOCTL_TREE_H
#define SBOCTL_TREE_H

/* The absolute path of something in the tree, such as "bin/sbo-cc", for g_free(). */
char *tree_path(const char *relative);

#endif /* SBOCTL_TREE_H */
