# SPDX-License-Identifier: GPL-3.0-or-later

FORMAT_TESTS := $(addprefix $(OUT)/,test_format_text test_format_errors test_format_dump)
$(FORMAT_TESTS): formats/fuzz.c $(wildcard $(TOP)/gccflags/format/*.c)
$(FORMAT_TESTS): TEST_CFLAGS += -I$(TOP)/gccflags -I$(TOP)/lib/include -O0 \
	-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
	-Wno-missing-prototypes
