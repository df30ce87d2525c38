# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

needs=(zlib1g-dev)
swap_flags=(-I. .libs/libsqlite3.so -Xlinker -rpath=.libs)

# debian/rules runs none.  This is what upstream's "make tcltest" runs.
run_tests() {
  # With no amalgamation, the makefile names one source twice.
  make testfixture LIBS=-Wl,-z,muldefs >&2 || return
  ./testfixture test/veryquick.test >../tests.log 2>&1 </dev/null
  # The cases of some files depend on chance, so a file is one test.
  awk '/^!|^Error:/ { failed = 1 }
    /^Time: / { print failed ? "FAIL" : "PASS", 1, $2; failed = 0 }' ../tests.log
}
