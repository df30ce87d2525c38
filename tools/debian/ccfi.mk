# Hardens a package with CCFI.  For a debian/rules that does not use dh:
#
#   include /usr/share/ccfi/ccfi.mk
#
# SPDX-License-Identifier: GPL-3.0-or-later

ifndef ccfi_fragment
ccfi_fragment := $(lastword $(MAKEFILE_LIST))
ccfi_directory := $(dir $(abspath $(ccfi_fragment)))
ccfi_flag := $(shell $(ccfi_directory)ccfi-buildflags 2>/dev/null)

ifneq ($(ccfi_flag),)
# Clang would warn of the first.
ccfi_flags := $(ccfi_flag) -Wno-unused-command-line-argument
# The builder's variables, since debian/rules may assign the maintainer's
# later.  The plain ones count if they have been set already.
define ccfi_add_flag
  ifeq ($$(findstring $(ccfi_flag),$$(value DEB_$(1)_APPEND)),)
    export DEB_$(1)_APPEND += $(ccfi_flags)
  endif
  ifneq ($$(origin $(1)),undefined)
    ifeq ($$(findstring $(ccfi_flag),$$(value $(1))),)
      $(1) += $(ccfi_flags)
    endif
  endif
endef
$(foreach flags,CFLAGS CXXFLAGS LDFLAGS,$(eval $(call ccfi_add_flag,$(flags))))

export CCFI_IGNORELIST := $(abspath $(wildcard debian/ccfi.ignore))
CCFI_FINISH_OPTIONS ?=
export CCFI_FINISH_OPTIONS
# The one command that all rules run on a finished tree is dpkg-gencontrol.
export PATH := $(ccfi_directory)hooks:$(PATH)
endif

# make tries to update this file once it has read all of debian/rules, and by
# then the options are final.
ccfi_default_goal := $(.DEFAULT_GOAL)
$(ccfi_fragment): | ccfi-check-options ;
.PHONY: ccfi-check-options
ccfi-check-options: export ccfi_options = $(DEB_BUILD_MAINT_OPTIONS)
ccfi-check-options:
	@DEB_BUILD_MAINT_OPTIONS="$$ccfi_options" $(ccfi_directory)ccfi-buildflags >/dev/null
.DEFAULT_GOAL := $(ccfi_default_goal)
endif
