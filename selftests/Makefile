# SPDX-License-Identifier: GPL-3.0-or-later
#
# Runs the suites against what is already built. suite.mk describes a suite.
#
#   make test|check|stress [SUITES='lib vm'] [T=test_host]

include ../config.mk
export O

SUITES ?= $(wildcard vm controller gccflags lib kmod packaging)
LEVELS := test check stress

.PHONY: all $(LEVELS) FORCE
all: $(SUITES:%=all/%)

$(LEVELS):
	@rm -rf $(O)/results
	@mkdir -p $(O)/results
	@$(MAKE) --no-print-directory $(SUITES:%=run-$@/%)
	@awk -f harness/summary.awk $$(find $(O)/results -name '*.tap' | sort) </dev/null

$(foreach goal,all $(LEVELS:%=run-%),$(SUITES:%=$(goal)/%)): FORCE
	@$(MAKE) --no-print-directory -C $(@F) -f ../suite.mk $(@D)
