# SPDX-License-Identifier: GPL-3.0-or-later

include $(TOP)/controller/flags.mk

# The reader and the metrics are compiled again with the sanitizers. The archive supplies the rest.
$(OUT)/test_aestimo_fuzz: $(SBOCTL_ARCHIVE) $(TOP)/gccflags/format/text.c \
	$(addprefix $(TOP)/controller/,aestimo/log.c aestimo/metrics.c common/decisions.c \
	common/grouping.c)
$(OUT)/test_aestimo_fuzz: TEST_CFLAGS += $(SBOCTL_INCLUDES) -O0 -fsanitize=address,undefined \
	-fno-sanitize-recover=all
$(OUT)/test_aestimo_fuzz: LDLIBS += $(SBOCTL_LIBS)
