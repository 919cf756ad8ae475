# SPDX-License-Identifier: GPL-3.0-or-later
#
# Adds to $(O) the files of an installed tree that need no compiler.

include ../config.mk

# stage SOURCES FOLDER: copies files into a folder of $(O), filling in @VERSION@ and
# dropping a final ".in" or ".bash".
stage = $(foreach file,$(wildcard $1),$(eval $(call rule,$(file),$(O)/$2/$(call name,$(file)))))
name = $(notdir $(patsubst %.bash,%,$(1:.in=)))
define rule
all: $2
$2: $1 ../config.mk
	@mkdir -p $$(@D)
	@sed 's|@VERSION@|$(VERSION)|g' $$< >$$@
endef

DATA := $(TOP)/controller/data

.PHONY: all
all:
	@:

$(foreach n,1 3 5 7 8,$(call stage,$(TOP)/docs/man/*.$n,share/man/man$n))
$(call stage,sbo.pc.in,share/pkgconfig)
$(call stage,SBO*.cmake.in,lib/cmake/SBO)
$(call stage,$(DATA)/sboctl.bash,share/bash-completion/completions)
$(call stage,$(DATA)/sbo.service,lib/systemd/system)
$(call stage,$(DATA)/*.conf $(DATA)/*.rules,share/sbo)
