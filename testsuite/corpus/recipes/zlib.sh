# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

# debian/rules ignores the result of these.
run_tests() {
  for target in teststatic testshared test64; do
    try "$target" make "$target"
  done
}
