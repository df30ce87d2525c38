# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

needs=(libonig-dev libtool)
products=(.libs/libjq.so jq)

build() {
  autoreconf -i && ./configure --disable-docs --disable-valgrind --disable-static &&
    make -j"$jobs"
}

run_tests() {
  logged make check | automake_results
}
