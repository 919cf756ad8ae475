/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What sboctl and redirect.so agree on. REDIRECT_VARIABLE names a folder, the table. A file
 * whose real path is /a/b is replaced if TABLE/a/b is a symbolic link, by that link's target.
 * Starting a program with the variable empty turns redirection off, for that start too.
 */
#ifndef SBOCTL_TABLE_H
#define SBOCTL_TABLE_H

#define REDIRECT_VARIABLE "SBOCTL_REDIRECT"

#endif
