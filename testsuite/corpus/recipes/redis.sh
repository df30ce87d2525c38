# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

needs=(tcl pkgconf procps)
products=(src/redis-{server,cli,benchmark})

build() {
  make -j"$jobs" && make -j"$jobs" -C tests/modules
}

# Names hold addresses and random numbers, so digits are left out.
redis_results() {
  sed -E 's/\x1b\[[0-9;]*m//g' |
    sed -nE 's/ \([0-9]+ ms\)$//; s/[0-9]+/N/g; s/^\[ok\]: /PASS 1 /p; s/^\[(err|exception)\]: /FAIL 1 /p'
}

run_tests() {
  local suite name file
  # The whole takes long, so a second run repeats only what stock has passed.
  if [[ -e ../results.first ]]; then
    sed -nE 's|.*\*\*\* \[.*err.*\]: (.*) in tests/(.*)\.tcl$|\2 \1|p' ../tests.log | sort -u |
      while read -r file name; do
        grep -qxF "$(redis_results <<<"[ok]: $name")" ../../lost-tests &&
          logged ./runtest --no-latency --single "$file" --only "$name" | redis_results
      done
    return
  fi
  for suite in runtest runtest-moduleapi; do
    logged "./$suite" --clients 8 --durable --no-latency | redis_results
  done
}

drive() {
  local bin=$work/source/src
  "$bin/redis-server" --bind 127.0.0.1 --save '' >&2 &
  try start eventually listening 6379
  try benchmark "$bin/redis-benchmark" -q -n 5000
  try script prints '^3$' "$bin/redis-cli" eval 'return 1 + 2' 0
  try "still running" kill $!
}
