# SPDX-License-Identifier: GPL-3.0-or-later
#
# These programs need the module, so only selftests/vm builds and runs them.

PROGRAMS :=
GUEST_PROGRAMS += $(basename $(wildcard helper_*.c))

# kselftest declares no prototypes for a fixture.
TEST_CFLAGS += -I$(TOP)/kmod/uapi -O1 -pthread -Wno-missing-prototypes \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags libnl-genl-3.0))
LDLIBS += $(shell $(PKG_CONFIG) --libs libnl-genl-3.0)

CLIENT := $(patsubst client/%.c,$(OUT)/client-%.o,$(wildcard client/*.c))

$(OUT)/client-%.o: client/%.c $(wildcard client/*.h) $(TOP)/kmod/uapi/linux/sbo.h
	@mkdir -p $(@D)
	$(compile) -c -o $@ $<

$(addprefix $(OUT)/,$(basename $(wildcard *.c))): $(CLIENT)
