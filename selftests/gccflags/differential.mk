# SPDX-License-Identifier: GPL-3.0-or-later

$(OUT)/helper_plan_all: $(wildcard $(TOP)/gccflags/format/*.c)
$(OUT)/helper_plan_all: TEST_CFLAGS += -I$(TOP)/gccflags -I$(TOP)/lib/include
$(OUT)/helper_plan_all: LDLIBS += -lm
