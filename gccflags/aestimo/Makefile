# SPDX-License-Identifier: GPL-3.0-or-later

include ../../config.mk

SOURCES := $(wildcard *.cc)
GCC_HEADERS := $(shell $(CC) -print-file-name=plugin)/include
UNITY := $(OBJDIR)/aestimo-plugin/$(subst /,-,$(GCCDIR:$(SBODIR)/%=%)).cc

.PHONY: all
all: $(GCCDIR)/aestimo.so

# One translation unit, since reading GCC's headers is most of the cost of each.
$(GCCDIR)/aestimo.so: $(SOURCES) $(wildcard *.h) ../plugin/gcc-compat.h
	@mkdir -p $(@D) $(dir $(UNITY))
	@printf '#include "%s"\n' $(abspath $(SOURCES)) >$(UNITY)
	$(HOSTCXX) -I.. -isystem $(GCC_HEADERS) $(CPPFLAGS) -std=gnu++17 $(WARNINGS) $(CXXFLAGS) \
		-fPIC -fno-rtti -fno-exceptions -fvisibility=hidden -shared $(LDFLAGS) -o $@ $(UNITY)
