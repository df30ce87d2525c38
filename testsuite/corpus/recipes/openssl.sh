# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

run_tests() {
  sed -nE 's/^([0-9]+-test_[^ ]+\.t) \.+ ok$/PASS 1 \1/p' ../build.log
}
