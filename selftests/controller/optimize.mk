# SPDX-License-Identifier: GPL-3.0-or-later

include $(TOP)/controller/flags.mk

OPTIMIZE_PROGRAMS := $(addprefix $(OUT)/test_optimize_,placement search schedule)
$(OPTIMIZE_PROGRAMS): $(SBOCTL_ARCHIVE)
# kselftest declares no prototypes for a fixture.
$(OPTIMIZE_PROGRAMS): TEST_CFLAGS += $(SBOCTL_INCLUDES) $(SANITIZE) -Wno-missing-prototypes
$(OPTIMIZE_PROGRAMS): LDLIBS += $(SBOCTL_LIBS)
