# SPDX-License-Identifier: GPL-3.0-or-later
AC_INIT([blend], [1])
AM_INIT_AUTOMAKE([foreign subdir-objects])
AC_PROG_CC
LT_INIT
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
