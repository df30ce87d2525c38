# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

run_tests() {
  logged build/xmltest | sed -nE 's/^Pass ([0-9]+), Fail 0$/PASS \1 xmltest/p'
}
