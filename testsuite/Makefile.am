# SPDX-License-Identifier: GPL-3.0-or-later

# Which tests "make check" runs; see docs/testing.md.
STAGE = all

site.exp: Makefile
	$(AM_V_GEN)printf 'set %s {%s}\n' \
	  build_triplet $(build_triplet) host_triplet $(host_triplet) \
	  stock_gcc '$(GCC_COMMAND)' stock_gxx '$(GXX_COMMAND)' \
	  top_builddir '$(abs_top_builddir)' top_srcdir '$(abs_top_srcdir)' \
	  gcc_plugin_dir '$(GCC_PLUGIN_DIR)' gcc_major $(GCC_MAJOR) >$@

check-local: site.exp
	$(AM_V_at)$(srcdir)/emulator/with '$(abs_top_builddir)/emulator' \
	  $(srcdir)/run-dejagnu $(STAGE) $(RUNTESTFLAGS)

clean-local:
	rm -rf jobs scratch

CLEANFILES = ccfi.log ccfi.sum site.exp
EXTRA_DIST = .clang-tidy ccfi.compat ccfi.compile ccfi.detect ccfi.levels \
  ccfi.mixed ccfi.pinned ccfi.runtime ccfi.secrets ccfi.tools config corpus debian \
  emulator distribution evidence after-link include lib linkers programs run-dejagnu versions
