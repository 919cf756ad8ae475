# SPDX-License-Identifier: MIT

include ../config.mk

SOURCES := $(wildcard *.c policy/*.c api/*.c)
OBJECTS := $(SOURCES:%.c=$(OBJDIR)/lib/%.o)

# The library is linked into other people's programs, so these follow CFLAGS and win:
# it stays small, suits any kind of link and any libc, leaves vector and floating-point
# registers alone, and calls nothing that the compiler would add behind its back.
# Without a PLT, no trampoline meets the lazy binder, which needs kilobytes of stack.
GUEST_CFLAGS := -Os -fPIC -fvisibility=hidden -ftls-model=initial-exec -mgeneral-regs-only \
	-fno-lto -fno-sanitize=all -fno-stack-protector -fno-tree-loop-distribute-patterns \
	-U_FORTIFY_SOURCE -fno-plt -fno-asynchronous-unwind-tables -fno-unwind-tables
ifneq ($(filter aarch64%,$(shell $(CC) -dumpmachine)),)
GUEST_CFLAGS += -mno-outline-atomics
else
GUEST_CFLAGS += -fcf-protection
endif

.PHONY: all
all: $(GCCDIR)/libsbo.a $(O)/lib/libsbo.a $(O)/include/sbo.h

$(OBJDIR)/lib/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(SBO_CPPFLAGS) -I. -Iinclude -I../kmod/uapi $(CPPFLAGS) $(SBO_CFLAGS) $(CFLAGS) \
		$(GUEST_CFLAGS) -c -o $@ $<

$(O)/lib/libsbo.a: $(OBJECTS)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcsD $@ $^

$(GCCDIR)/libsbo.a: $(O)/lib/libsbo.a
	install -D -m 644 $< $@

$(O)/include/sbo.h: include/sbo.h
	install -D -m 644 $< $@

-include $(OBJECTS:.o=.d)
