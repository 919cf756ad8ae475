# SPDX-License-Identifier: GPL-3.0-or-later

include flags.mk

SOURCES := $(wildcard $(addprefix $(TOP)/,controller/common/*.c controller/live/*.c \
	controller/optimize/*.c controller/aestimo/*.c gccflags/format/*.c))
# From the library, so that sboctl and a program read a setting and the CPU alike.
SOURCES += $(TOP)/lib/parse.c $(TOP)/lib/isa.c

OBJECTS := $(SOURCES:$(TOP)/%.c=$(SBOCTL_OBJDIR)/%.o)
MAIN := $(SBOCTL_OBJDIR)/controller/main.o

.PHONY: all archive
all: $(BINDIR)/sboctl
archive: $(SBOCTL_ARCHIVE)

$(BINDIR)/sboctl: $(MAIN) $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(SBOCTL_LIBS)

$(SBOCTL_ARCHIVE): $(OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(SBOCTL_OBJDIR)/%.o: $(TOP)/%.c
	@mkdir -p $(@D)
	$(CC) $(SBOCTL_CFLAGS) -c -o $@ $<

all: $(SBOCTL_ARCHIVE)

# What a command builds besides sboctl, such as the library that training links in.
-include $(wildcard */Makefile.inc */*/Makefile.inc)
-include $(OBJECTS:.o=.d) $(MAIN:.o=.d)
