# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

products=(.libs/libpcre2-8.so .libs/libpcre2-posix.so .libs/pcre2grep)

build() {
  ./configure --enable-jit --disable-static && make -j"$jobs"
}

run_tests() {
  logged make check | automake_results
}
