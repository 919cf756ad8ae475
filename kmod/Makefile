# SPDX-License-Identifier: GPL-2.0
#
# Builds sbo.ko against the headers in KDIR. The rules themselves are in Kbuild.

KDIR ?= /lib/modules/$(shell uname -r)/build

# O means SBO's build folder to our caller, and the kernel's to kbuild.
MAKEOVERRIDES := $(filter-out O=%,$(MAKEOVERRIDES))
unexport O

# Headers do not come with the vmlinux that BTF needs, yet kbuild would ask for pahole.
modules:
	$(MAKE) -C $(KDIR) M=$(CURDIR) CONFIG_DEBUG_INFO_BTF_MODULES= $(if $(WERROR),KCFLAGS=-Werror) $@

# Works without the headers, which may be gone by now.
clean:
	rm -f *.o *.ko *.mod *.mod.c .*.cmd .*.d .*.o Module.symvers modules.order features.h

.PHONY: modules clean
