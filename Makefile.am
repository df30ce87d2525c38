# SPDX-License-Identifier: GPL-3.0-or-later

SUBDIRS = . testsuite
AM_DISTCHECK_CONFIGURE_FLAGS = CC='$(CC)' CXX='$(CXX)'

CLEANFILES =
EXTRA_DIST = .clang-format .clang-tidy benchmarks debian examples scripts
dist_doc_DATA = NEWS README.md HACKING.md COPYING libccfi/LICENSE \
  docs/architecture.md docs/auditing.md docs/corpus.md docs/counters.md \
  docs/distribution.md docs/evidence.md docs/glossary.md docs/how-it-works.md \
  docs/levels.md docs/packaging.md docs/performance.md docs/performance.svg \
  docs/pinned.md docs/secrets.md docs/security.md docs/steering.md \
  docs/testing.md docs/troubleshooting.md docs/tuning.md docs/upstream.md docs/usage.md
listdir = $(pkgdatadir)/lists
dist_list_DATA = lists/libsodium.ignore lists/libxcrypt.ignore lists/nginx.ignore \
  lists/openssl.ignore

include plugin/local.am
include libccfi/local.am
include libccfi/pinned/local.am
include tools/local.am
include glibc-patches/local.am

all-local: all-runtime all-tools
install-exec-local: install-runtime install-tools
uninstall-local: uninstall-runtime uninstall-sysroot uninstall-tools

# Real programs, fetched from Debian; see docs/testing.md.
ABIS = sysv pinned
check-programs: all
	$(srcdir)/testsuite/programs/run '$(abs_builddir)/tools' \
	  '$(GCC_COMMAND)' '$(abs_builddir)/programs' $(ABIS)

check-secrets: all
	$(with_emulator) $(srcdir)/testsuite/programs/secrets/run \
	  '$(abs_builddir)/tools' '$(abs_builddir)/programs'

check-audits: all
	$(srcdir)/testsuite/programs/audits '$(abs_builddir)/tools' \
	  '$(GCC_COMMAND)' '$(abs_builddir)/programs'

# The compat and detect tests with each linker; see docs/testing.md.
check-linkers: all
	$(with_emulator) $(srcdir)/testsuite/linkers '$(MAKE)'

# For processors with no protection keys.
emulator:
	$(srcdir)/testsuite/emulator/fetch emulator

with_emulator = $(srcdir)/testsuite/emulator/with '$(abs_builddir)/emulator'

# The other versions of GCC, each in a build directory inside this one.
versions = $(srcdir)/testsuite/versions
other-versions: all
	$(versions) build '$(abs_builddir)' $(GCC_MAJOR)

check-other-versions: other-versions
	$(with_emulator) $(versions) check '$(abs_builddir)' $(GCC_MAJOR)

check-versions: other-versions
	$(MAKE) check check-other-versions

# These install packages in a scratch tree, and need root.  The first has its own
# copy of the sources, so that it can run beside distcheck.
check-debian:
	$(MKDIR_P) debian-tests
	$(MAKE) $(AM_MAKEFLAGS) distdir distdir=debian-tests/source
	$(srcdir)/testsuite/debian/run debian-tests/source debian-tests

check-rebuild: distdir
	DEB_BUILD_OPTIONS=nocheck $(srcdir)/testsuite/debian/with-packages $(distdir) \
	  debian-tests -- $(abs_srcdir)/testsuite/debian/test-rebuild $(abs_builddir)/debian-tests

distribution: distdir
	$(srcdir)/testsuite/distribution/run $(distdir) \
	  "$${CCFI_CORPUS_WORK:-corpus-work}/distribution" $$CCFI_CORPUS

corpus: distdir
	$(srcdir)/testsuite/corpus/run $(distdir) "$${CCFI_CORPUS_WORK:-corpus-work}" \
	  $$CCFI_CORPUS

# The suites behind docs/evidence.md.  EVIDENCEFLAGS=--quick takes a sample.
evidence = PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$(srcdir)/tools \
  /usr/bin/python3 $(srcdir)/testsuite/evidence \
  --build . --gcc '$(GCC_COMMAND)' --gxx '$(GXX_COMMAND)' $(EVIDENCEFLAGS)
evidence_targets = check-gcc-tests check-generated check-matrix check-state \
  check-spills

check-evidence: $(evidence_targets) check-secrecy

$(evidence_targets): all
	$(evidence) $(@:check-%=%)

check-secrecy: all
	$(with_emulator) env $(evidence) secrecy

check-corpus-spills: all distdir
	$(srcdir)/testsuite/corpus/run $(distdir) "$${CCFI_CORPUS_WORK:-corpus-work}" \
	  --binaries $$CCFI_CORPUS
	$(evidence) --corpus "$${CCFI_CORPUS_WORK:-corpus-work}" spills

# See docs/performance.md.
benchmark: all
	PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$(srcdir)/tools /usr/bin/python3 \
	  $(srcdir)/benchmarks --build . --gcc '$(GCC_COMMAND)' --gxx '$(GXX_COMMAND)' \
	  $(BENCHMARKFLAGS)

benchmark-secrets: all
	PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$(srcdir)/tools /usr/bin/python3 \
	  $(srcdir)/benchmarks/gates.py --build . $(BENCHMARKFLAGS)

microbenchmark: all
	$(srcdir)/benchmarks/micro/run '$(abs_builddir)/tools' '$(GCC_COMMAND)'
	$(srcdir)/benchmarks/micro/growth '$(abs_builddir)/tools' '$(GCC_COMMAND)'

clean-local:
	rm -rf benchmark-work corpus-work debian-tests emulator evidence programs \
	  sysroot versions plugin/gcc-*

.PHONY: $(evidence_targets) benchmark benchmark-secrets check-audits \
  check-corpus-spills check-debian check-evidence check-linkers check-other-versions \
  check-programs check-secrecy check-rebuild check-secrets check-versions corpus \
  distribution emulator microbenchmark other-versions
