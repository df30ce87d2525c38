# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

source_package=ninja-build
needs=(cmake libgtest-dev python3)
products=(out/ninja)

build() {
  cmake -B out -DCMAKE_BUILD_TYPE=Release && make -j"$jobs" -C out ninja ninja_test
}

run_tests() {
  cd out || return
  logged ./ninja_test | gtest_results
  try output_test.py python3 ../misc/output_test.py
}
