# SPDX-License-Identifier: GPL-3.0-or-later

$(OUT)/helper_profile: $(wildcard $(TOP)/gccflags/format/*.c)
$(OUT)/helper_profile: TEST_CFLAGS += -I$(TOP)/gccflags -I$(TOP)/lib/include
