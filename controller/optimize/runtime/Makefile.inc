# SPDX-License-Identifier: GPL-3.0-or-later
#
# libsbo-train.a, which -fmultiver_train=sample links into the program.

SAMPLER_OBJECTS := $(patsubst optimize/runtime/%.c,$(OBJDIR)/sampler/%.o,\
	$(wildcard optimize/runtime/*.c))

all: $(GCCDIR)/libsbo-train.a

$(GCCDIR)/libsbo-train.a: $(SAMPLER_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcs $@ $^

$(OBJDIR)/sampler/%.o: optimize/runtime/%.c
	@mkdir -p $(@D)
	$(CC) $(SBO_CPPFLAGS) $(CPPFLAGS) $(SBO_CFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden \
		-fno-lto -c -o $@ $<

-include $(SAMPLER_OBJECTS:.o=.d)
