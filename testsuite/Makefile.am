# SPDX-License-Identifier: GPL-3.0-or-later

AUTOMAKE_OPTIONS = dejagnu
DEJATOOL = ccfi
EXTRA_DEJAGNU_SITE_CONFIG = build.exp

build.exp: Makefile
	$(AM_V_GEN)printf 'set %s {%s}\n' \
	  stock_gcc '$(GCC_COMMAND)' stock_gxx '$(GXX_COMMAND)' \
	  top_builddir '$(abs_top_builddir)' top_srcdir '$(abs_top_srcdir)' \
	  gcc_plugin_dir '$(GCC_PLUGIN_DIR)' gcc_major $(GCC_MAJOR) >$@

# Automake's own rule skips the suite, and succeeds, if runtest is missing.
check-local:
	@command -v $(RUNTEST) >/dev/null \
	  || { echo 'The tests need runtest: install dejagnu.' >&2; exit 1; }

clean-local:
	rm -rf scratch

CLEANFILES = build.exp
EXTRA_DIST = .clang-tidy ccfi.compat ccfi.compile ccfi.detect ccfi.mixed \
  ccfi.pinned ccfi.runtime ccfi.tools config corpus debian evidence include \
  lib programs versions
