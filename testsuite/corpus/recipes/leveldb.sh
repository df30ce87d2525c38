# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

needs=(cmake googletest libbenchmark-dev libsnappy-dev)
products=(out/leveldbutil out/libleveldb.a)

# The tarball's two submodules are empty, so the system's stand in.
build() {
  cp -r /usr/src/googletest/. third_party/googletest
  echo '# The linker finds the system library.' >third_party/benchmark/CMakeLists.txt
  cmake -B out -DCMAKE_CXX_STANDARD=17 -DLEVELDB_BUILD_BENCHMARKS=OFF && make -j"$jobs" -C out
}

run_tests() {
  export TEST_TMPDIR=$work
  logged ctest --test-dir out --verbose | sed -E 's/^[0-9]+: //' | gtest_results
}
