# SPDX-License-Identifier: GPL-3.0-or-later

include ../config.mk

FOLDER := $(GCCDIR:$(SBODIR)/%=%)
MACHINE := $(firstword $(subst /, ,$(FOLDER)))
WORK := $(OBJDIR)/gccflags/$(FOLDER)
GCC_HEADERS := $(shell $(CC) -print-file-name=plugin)/include
INCLUDES := -I. -I../lib/include

PLUGIN_SOURCES := $(wildcard plugin/*.cc)
FORMAT_OBJECTS := $(patsubst format/%.c,$(WORK)/%.o,$(wildcard format/*.c))
PRESETS := $(addprefix $(SBODIR)/,$(wildcard presets/*.preset))
SEARCHED := $(SBODIR)/sbo.specs.d

.PHONY: all aestimo
all: $(GCCDIR)/sbo.so $(GCCDIR)/libsbo-count.a $(BINDIR)/sbo-cc $(BINDIR)/sbo-c++ \
	$(SBODIR)/sbo.specs $(SEARCHED)/$(MACHINE) $(SEARCHED)/include/sbo.h $(PRESETS) aestimo

aestimo:
	@$(MAKE) -C $@

$(WORK)/%.o: format/%.c
	@mkdir -p $(@D)
	$(HOSTCC) $(SBO_CPPFLAGS) $(INCLUDES) $(CPPFLAGS) $(SBO_CFLAGS) $(CFLAGS) -fPIC \
		-fvisibility=hidden -c -o $@ $<

# One translation unit, since reading GCC's headers is most of the cost of each.
$(WORK)/plugin.o: $(PLUGIN_SOURCES) $(wildcard plugin/*.h format/*.h ../lib/include/sbo/record.h)
	@mkdir -p $(@D)
	@printf '#include "%s"\n' $(PLUGIN_SOURCES) >$(WORK)/plugin.cc
	$(HOSTCXX) $(INCLUDES) -isystem $(GCC_HEADERS) $(CPPFLAGS) -std=gnu++17 $(WARNINGS) \
		$(CXXFLAGS) -fPIC -fno-rtti -fno-exceptions -fno-threadsafe-statics \
		-fvisibility=hidden -c -o $@ $(WORK)/plugin.cc

# Not with the C++ driver: loading libstdc++ would slow down every compilation.
$(GCCDIR)/sbo.so: $(WORK)/plugin.o $(FORMAT_OBJECTS)
	@mkdir -p $(@D)
	$(HOSTCC) -shared $(LDFLAGS) -o $@ $^ -lm

$(GCCDIR)/libsbo-count.a: runtime/count.c format/dump.h
	@mkdir -p $(@D) $(WORK)
	$(CC) -D_GNU_SOURCE $(INCLUDES) $(SBO_CFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -fno-lto \
		-c -o $(WORK)/count.o $<
	rm -f $@
	$(AR) rcsD $@ $(WORK)/count.o

$(BINDIR)/sbo-cc: DRIVEN := $(CC)
$(BINDIR)/sbo-cc: VARIABLE := SBO_GCC
$(BINDIR)/sbo-c++: DRIVEN := $(CXX)
$(BINDIR)/sbo-c++: VARIABLE := SBO_GXX
$(BINDIR)/sbo-cc $(BINDIR)/sbo-c++: driver/sbo-cc.c $(WORK)/list.o
	@mkdir -p $(@D)
	$(HOSTCC) -D_GNU_SOURCE $(INCLUDES) $(CPPFLAGS) $(SBO_CFLAGS) $(CFLAGS) $(LDFLAGS) \
		-DDEFAULT_COMPILER='"$(shell command -v $(lastword $(DRIVEN)))"' \
		-DDEFAULT_FOLDER='"$(FOLDER)"' -DCOMPILER_VARIABLE='"$(VARIABLE)"' -o $@ $^

$(SBODIR)/sbo.specs: driver/sbo.specs
	install -D -m 644 $< $@

$(SBODIR)/presets/%: presets/%
	install -D -m 644 $< $@

$(SEARCHED)/$(MACHINE):
	@mkdir -p $(@D) $(GCCDIR)
	ln -sfn ../$(MACHINE) $@

$(SEARCHED)/include/sbo.h:
	@mkdir -p $(@D)
	ln -sf ../../../../include/sbo.h $@

-include $(FORMAT_OBJECTS:.o=.d)
