# SPDX-License-Identifier: GPL-3.0-or-later

include config.mk
export O

PARTS := $(patsubst %/Makefile,%,$(wildcard gccflags/Makefile lib/Makefile controller/Makefile))

.PHONY: all clean $(PARTS)
all: $(PARTS)

$(PARTS):
	$(MAKE) -C $@

clean:
	rm -rf $(O)
