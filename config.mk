# SPDX-License-Identifier: GPL-3.0-or-later
#
# Settings that every folder's Makefile includes. $(O) has the layout of an
# installed tree, so the tools find their files the same way in both.

VERSION := 0.1.0

TOP := $(patsubst %/,%,$(dir $(abspath $(lastword $(MAKEFILE_LIST)))))
O ?= $(TOP)/build
override O := $(abspath $(O))
PREFIX ?= /usr/local

# CC is the compiler that sbo-cc drives, and builds whatever runs beside its output.
# HOSTCC and HOSTCXX build what runs inside it or in front of it.
ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin CXX),default)
CXX := $(CROSS_COMPILE)g++
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
HOSTCC ?= gcc
HOSTCXX ?= g++
PKG_CONFIG ?= pkg-config

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
SBO_CPPFLAGS := -D_GNU_SOURCE -DSBO_VERSION='"$(VERSION)"' -MMD -MP
SBO_CFLAGS := -std=gnu11 $(WARNINGS) -Wmissing-prototypes -Wshadow

OBJDIR := $(O)/obj
BINDIR := $(O)/bin
SBODIR := $(O)/lib/sbo
# GCC looks here for what belongs to one compiler, given -B$(SBODIR).
GCCDIR := $(SBODIR)/$(shell $(CC) -dumpmachine)/$(shell $(CC) -dumpversion)

.DELETE_ON_ERROR:
