# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

# debian/rules ignores the result of the Python module's tests.
run_tests() {
  cat obj/test/*.log obj/so/test/*.log | gtest_results
  awk '/^Ran [0-9]+ tests/ { count = $2 } /^OK/ && count { print "PASS", count, "re2_test.py" }' \
    ../build.log
}
