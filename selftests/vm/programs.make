# SPDX-License-Identifier: GPL-3.0-or-later
#
# What a suite runs against the module: module_*.c, guest_*.c, and any other program that one of
# its *.mk files adds to GUEST_PROGRAMS.

include ../suite.mk

.PHONY: guest
guest: $(addprefix $(OUT)/,$(basename $(wildcard module_*.c guest_*.c)) $(GUEST_PROGRAMS))
