# SPDX-License-Identifier: GPL-3.0-or-later
#
# The rules of one suite. A file's name says when it runs:
#
#   test_*.sh, test_*.c   make test, make check    needs no download or guest
#   check_*.sh            make check
#   stress_*.sh           make stress
#   helper_*.c            built for the scripts to use, and not run
#
# Programs go to $(OUT). Any *.mk beside them can give one more sources or flags:
#
#   $(OUT)/test_plan: $(TOP)/gccflags/format/plan.c
#   $(OUT)/test_plan: TEST_CFLAGS += -I$(TOP)/gccflags
#   $(OUT)/test_plan: LDLIBS += -lm
#   $(RESULTS)/check_slow.sh.tap: TIMEOUT := 900

include $(dir $(lastword $(MAKEFILE_LIST)))../config.mk
export O TOP

SUITE := $(notdir $(CURDIR))
OUT := $(O)/selftests/$(SUITE)
RESULTS := $(O)/results/$(SUITE)
HARNESS := $(TOP)/selftests/harness
KSELFTEST := $(shell $(TOP)/scripts/kernel-tools.sh)
$(if $(KSELFTEST),,$(error kselftest is missing))

PROGRAMS := $(basename $(wildcard test_*.c helper_*.c))
TESTS := $(filter test_%,$(PROGRAMS)) $(wildcard test_*.sh)
CHECKS := $(wildcard check_*.sh)
STRESSES := $(wildcard stress_*.sh)
TIMEOUT := 600
TEST_CFLAGS := -isystem $(KSELFTEST)

.PHONY: all run-test run-check run-stress FORCE
all:

include $(wildcard *.mk)

all: $(addprefix $(OUT)/,$(PROGRAMS))

results = $(patsubst %,$(RESULTS)/%.tap,$(if $(T),$(filter $(T) $(T).sh,$1),$1))
run-test: $(call results,$(TESTS))
run-check: $(call results,$(CHECKS) $(TESTS))
run-stress: $(call results,$(STRESSES))
run-stress: TIMEOUT := 43200

compile = $(CC) $(filter-out -MMD -MP,$(SBO_CPPFLAGS)) $(CPPFLAGS) $(SBO_CFLAGS) $(CFLAGS) \
	$(TEST_CFLAGS)

$(OUT)/%: %.c
	@mkdir -p $(@D)
	@$(compile) -MM -MP -MT $@ $(abspath $(sort $(filter %.c,$^))) >$@.d
	$(compile) $(LDFLAGS) -o $@ $(sort $(abspath $(filter %.c %.S,$^))) \
		$(filter %.o %.a,$^) $(LDLIBS)

$(RESULTS)/%.tap: all FORCE
	@mkdir -p $(@D)
	@$(HARNESS)/run-test.sh $(SUITE) $(if $(filter %.sh,$*),$(CURDIR),$(OUT))/$* $(TIMEOUT) | \
		tee $@

-include $(wildcard $(OUT)/*.d)
