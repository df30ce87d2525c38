# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

needs=(libssl-dev zlib1g-dev python3)
products=(.libs/libevent{,_core,_extra,_openssl,_pthreads}.so)
swap_flags=(-Iinclude .libs/libevent.so -Xlinker -rpath=.libs)

build() {
  ./configure --disable-static && make -j"$jobs"
}

# What "make check" runs, but case by case.  Most of the time is sleep.
run_tests() {
  local backend test
  for backend in EPOLL POLL SELECT; do
    (
      export EVENT_NO{EPOLL,POLL,SELECT}=1
      unset "EVENT_NO$backend"
      for test in eof closed weof time changelist fdleak; do
        try "$backend $test" "test/test-$test"
      done
      logged test/regress | awk -v backend="$backend" '
        /^[a-z_]+\/[^ ]+: / { name = $1 }
        /OK$/ { print "PASS", 1, backend, name }
        /FAILED\]$/ { print "FAIL", 1, backend, name }'
    ) >"../$backend" &
  done
  wait
  cat ../{EPOLL,POLL,SELECT}
}
