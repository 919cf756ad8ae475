# SPDX-License-Identifier: GPL-3.0-or-later
lib_LTLIBRARIES = libblend.la
libblend_la_SOURCES = src/blend.c
bin_PROGRAMS = prog
prog_SOURCES = src/main.c
prog_LDADD = libblend.la
