# SPDX-License-Identifier: GPL-3.0-or-later

PURE := $(addprefix $(OUT)/,test_adaptive test_policies test_parse)
PLUGINS := $(OUT)/first.so $(OUT)/second.so
LINKED := test_api test_host helper_calls helper_pair

TEST_CFLAGS += -I$(TOP)/lib -I$(TOP)/lib/include -I$(TOP)/kmod/uapi -pthread

$(OUT)/test_parse: $(TOP)/lib/parse.c
$(PURE): simulation.c $(wildcard $(TOP)/lib/policy/*.c) $(TOP)/lib/text.c
$(PURE): TEST_CFLAGS += -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
$(addprefix $(OUT)/,$(LINKED)): $(O)/lib/libsbo.a
$(OUT)/test_host: LDLIBS += -lm

$(OUT)/helper_loader: | $(PLUGINS)
$(PLUGINS): $(OUT)/%.so: data/plugin.c fixture.h $(O)/lib/libsbo.a
	@mkdir -p $(@D)
	$(compile) -shared -fPIC -DNAME=$* -o $@ $< $(O)/lib/libsbo.a

# The module's tests run what a user would build.
SBO_CC := $(O)/bin/sbo-cc -O2 -D_GNU_SOURCE
$(OUT)/phases: data/phases.c $(O)/lib/libsbo.a
	$(SBO_CC) -fmultiver_funcs=step -o $@ $<
$(OUT)/phases_bound: data/phases.c data/bound.plan $(O)/lib/libsbo.a
	$(SBO_CC) -fmultiver_plan=data/bound.plan -o $@ $<

GUEST_PROGRAMS += test_host helper_calls helper_loader helper_pair phases phases_bound
