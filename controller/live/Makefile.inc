# SPDX-License-Identifier: GPL-3.0-or-later

# The assembler includes the shipped rules, which the compiler's dependency files miss.
$(SBOCTL_OBJDIR)/controller/live/rules.o: $(TOP)/controller/data/scenarios.rules
$(SBOCTL_OBJDIR)/controller/live/rules.o: SBOCTL_INCLUDES += -Wa,-I$(TOP)/controller/data
