# SPDX-License-Identifier: GPL-3.0-or-later

include $(TOP)/controller/flags.mk

PROJECT_PROGRAMS := $(addprefix $(OUT)/,helper_project test_workload)
$(PROJECT_PROGRAMS): $(SBOCTL_ARCHIVE)
$(PROJECT_PROGRAMS): TEST_CFLAGS += $(SBOCTL_INCLUDES) $(SANITIZE)
$(PROJECT_PROGRAMS): LDLIBS += $(SBOCTL_LIBS)
