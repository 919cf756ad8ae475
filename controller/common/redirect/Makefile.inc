# SPDX-License-Identifier: GPL-3.0-or-later

all: $(SBODIR)/redirect.so

$(SBODIR)/redirect.so: common/redirect/preload.c common/redirect/table.h
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE $(CPPFLAGS) $(SBO_CFLAGS) $(CFLAGS) -fPIC -shared $(LDFLAGS) -o $@ $<
