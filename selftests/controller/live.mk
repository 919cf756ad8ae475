# SPDX-License-Identifier: GPL-3.0-or-later

include $(TOP)/controller/flags.mk

LIVE_PROGRAMS := $(addprefix $(OUT)/,helper_machine test_live_fuzz)
$(LIVE_PROGRAMS): $(SBOCTL_ARCHIVE)
$(LIVE_PROGRAMS): TEST_CFLAGS += $(SBOCTL_INCLUDES)
$(LIVE_PROGRAMS): LDLIBS += $(SBOCTL_LIBS)
$(OUT)/helper_machine: TEST_CFLAGS += $(SANITIZE)

# The readers are compiled again with the sanitizers. The archive supplies the rest.
$(OUT)/test_live_fuzz: $(TOP)/lib/parse.c $(addprefix $(TOP)/controller/,common/records.c \
	common/symbols.c live/attributes.c live/growth.c live/report.c live/rules.c live/timeline.c)
$(OUT)/test_live_fuzz: TEST_CFLAGS += -O0 -fsanitize=address,undefined -fno-sanitize-recover=all \
	-Wa,-I$(TOP)/controller/data

GUEST_PROGRAMS += helper_notes
$(OUT)/helper_notes: TEST_CFLAGS += -I$(TOP)/kmod/uapi
