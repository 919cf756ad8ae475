# SPDX-License-Identifier: GPL-3.0-or-later
#
#   make                       measure, then rewrite the tables in docs/benchmarks.md
#   make PROGRAMS='flac lua'   measure only those, and print their tables
#   make tools                 only build the timer and the chart writer

include ../../controller/flags.mk
export O

OUT := $(O)/selftests/bench
COMMON := $(TOP)/controller/common

.PHONY: all tools
all: tools
	@./run $(PROGRAMS)

tools: $(OUT)/paired $(OUT)/chart

$(OUT)/paired: paired.c $(COMMON)/statistics.c $(COMMON)/statistics.h
$(OUT)/chart: chart.c $(COMMON)/html.c $(wildcard $(COMMON)/chart*.[ch])

$(OUT)/paired $(OUT)/chart:
	@mkdir -p $(@D)
	$(CC) $(filter-out -MMD -MP,$(SBOCTL_CFLAGS)) $(LDFLAGS) -o $@ $(filter %.c,$^) $(SBOCTL_LIBS)
