# SPDX-License-Identifier: GPL-3.0-or-later
#
# `make help` lists the targets.

include config.mk
export O

MAKEFLAGS += --no-print-directory
# Every core, unless the caller chose a number of jobs.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
PACKAGES := scripts/packages.sh
KDIR ?= $(wildcard /lib/modules/$(shell uname -r)/build)

PARTS := $(patsubst %/Makefile,%,$(wildcard $(addsuffix /Makefile,gccflags lib controller packaging)))

.PHONY: all tools parts $(PARTS) modules demo check test check-host bench stress lint \
	install uninstall clean help

all: tools $(if $(KDIR),modules)
	@$(if $(KDIR),:,echo "No kernel headers, so no sbo.ko. SBO works without it; see docs/install.md.")

# The missing packages come last, where they are not lost among the compiler's errors.
tools:
	@$(MAKE) $(JOBS) parts || { \
		missing=$$($(PACKAGES) missing build); \
		[ -z "$$missing" ] || printf '\nPackages are missing:\n  sudo apt-get install %s\n\n' \
			"$$missing" >&2; \
		exit 1; }

parts: $(PARTS)

$(PARTS):
	@$(MAKE) -C $@

modules:
	@test -d "$(KDIR)" || { echo "No kernel headers$(if $(KDIR), in $(KDIR)). Install" \
		"linux-headers-$$(uname -r), or give KDIR=DIR." >&2; exit 1; }
	@$(MAKE) -C kmod KDIR=$(abspath $(KDIR))

demo:
	@$(PACKAGES) install build demo
	@$(MAKE) -s tools
	@selftests/bench/demo.sh

test: tools
	@$(MAKE) $(JOBS) --output-sync=line -C selftests test

check:
	@$(PACKAGES) install build test demo check
	@$(MAKE) tools
	@$(MAKE) $(JOBS) --output-sync=line -C selftests check

check-host: tools
	@selftests/vm/check-host.sh

bench:
	@$(PACKAGES) install build test demo check bench
	@$(MAKE) tools
	@$(MAKE) -C selftests/bench

stress:
	@$(PACKAGES) install build test demo check package stress
	@$(MAKE) tools
	@$(MAKE) -C selftests stress

lint:
	@scripts/lint.sh

install: tools
	@packaging/install.sh install "$(O)" "$(DESTDIR)$(PREFIX)"

uninstall:
	@packaging/install.sh uninstall "$(DESTDIR)$(PREFIX)"

clean:
	rm -rf $(O)
	@$(MAKE) -C kmod clean

help:
	@printf '%-16s%s\n' \
		make 'build, and sbo.ko too if there are kernel headers' \
		demo 'install what is missing, then optimise a real program' \
		check 'install what is missing, then run every test; the module runs in QEMU' \
		test 'the tests that need no installation, download or guest' \
		check-host 'test the sbo.ko that this machine has loaded' \
		bench 'benchmarks' \
		stress 'long tests' \
		lint 'format check and linters' \
		modules 'build kmod/sbo.ko against KDIR=DIR' \
		install 'copy into PREFIX=$(PREFIX), under DESTDIR if set' \
		uninstall 'remove what install copied' \
		clean 'remove what was built'
