# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

needs=(uuid-dev libtool-bin python3)
products=(.libs/libapr-1.so)

build() {
  ./configure --disable-static && make -j"$jobs" && make -C test
}

run_tests() {
  cd test || return
  export LD_LIBRARY_PATH=$PWD/../.libs:$PWD/.libs
  for test in testlockperf testmutexscope; do try "$test" "./$test"; done
  logged ./testall -q -v | awk '/^test[a-z0-9]* *:/ { name = $1 }
    /SUCCESS$/ { print "PASS", 1, name } /FAILED [0-9]+ of/ { print "FAIL", 1, name }'
}
