# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

run_tests() {
  logged obj-*/pugixml-check | sed -nE 's/^Success: ([0-9]+) tests passed.*/PASS \1 pugixml-check/p'
}
