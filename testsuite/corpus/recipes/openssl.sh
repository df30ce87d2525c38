# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

# debian/rules runs them verbosely, so a file's verdict has a line of its own.
run_tests() {
  awk '/^[0-9]+-[^ ]+\.t \.+ / { name = $1 } /^ok$/ { print "PASS", 1, name }' ../build.log
}
