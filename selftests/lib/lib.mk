# SPDX-License-Identifier: MIT

LIBSBO := $(O)/lib/libsbo.a
POLICIES := $(wildcard $(TOP)/lib/policy/*.c) $(TOP)/lib/text.c
PURE := $(OUT)/test_adaptive $(OUT)/test_policies $(OUT)/test_parse

TEST_CFLAGS += -I$(TOP)/lib -I$(TOP)/lib/include -I$(TOP)/kmod/uapi -pthread

$(filter-out $(PURE),$(addprefix $(OUT)/,$(PROGRAMS))): $(LIBSBO)
$(OUT)/test_adaptive $(OUT)/test_policies: $(POLICIES) simulation.c
$(OUT)/test_parse: $(TOP)/lib/parse.c
$(PURE): TEST_CFLAGS += -fsanitize=address,undefined -fno-sanitize-recover=all
