# SPDX-License-Identifier: GPL-3.0-or-later

SUBDIRS = . testsuite
AM_DISTCHECK_CONFIGURE_FLAGS = CC='$(CC)' CXX='$(CXX)'

CLEANFILES =
EXTRA_DIST = .clang-format .clang-tidy benchmarks examples scripts
dist_doc_DATA = README.md COPYING libccfi/LICENSE docs/architecture.md \
  docs/performance.md docs/pinned.md docs/security.md docs/testing.md \
  docs/troubleshooting.md docs/usage.md

include plugin/local.am
include libccfi/local.am
include libccfi/pinned/local.am
include tools/local.am
include glibc-patches/local.am

all-local: all-runtime all-tools
install-exec-local: install-runtime install-tools
uninstall-local: uninstall-runtime uninstall-sysroot uninstall-tools

# Real programs, fetched from Debian; see docs/testing.md.
check-programs: all
	$(srcdir)/testsuite/programs/run '$(abs_builddir)/tools' \
	  '$(GCC_COMMAND)' '$(abs_builddir)/programs'

benchmark: all
	$(srcdir)/benchmarks/run '$(abs_builddir)/tools' '$(GCC_COMMAND)'

clean-local:
	rm -rf programs sysroot

.PHONY: benchmark check-programs
