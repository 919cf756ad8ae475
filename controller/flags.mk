# SPDX-License-Identifier: GPL-3.0-or-later
#
# How to compile and link against sboctl's code. Its unit tests include this too.
# To cross-build, point PKG_CONFIG_SYSROOT_DIR and PKG_CONFIG_LIBDIR at the target's libraries.

ifndef OBJDIR
include $(dir $(lastword $(MAKEFILE_LIST)))../config.mk
endif

SBOCTL_PACKAGES := glib-2.0 gio-2.0 gio-unix-2.0 jansson smartcols libelf libdw gsl \
	libnl-genl-3.0 ncursesw

# ASAN=1 keeps a second set of objects, built with the sanitizers.
SANITIZE := $(if $(ASAN),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
SBOCTL_OBJDIR := $(OBJDIR)/sboctl$(if $(ASAN),-asan)
# Every object but main.o.
SBOCTL_ARCHIVE := $(SBOCTL_OBJDIR)/sboctl.a

SBOCTL_INCLUDES := $(addprefix -I$(TOP)/,controller gccflags lib/include kmod/uapi) \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I $(SBOCTL_PACKAGES)))
SBOCTL_CFLAGS = $(SBO_CPPFLAGS) $(SBOCTL_INCLUDES) $(CPPFLAGS) $(SBO_CFLAGS) $(CFLAGS) $(SANITIZE)
SBOCTL_LIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(SBOCTL_PACKAGES)) -lpfm -lm
