# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

# Lua's own suite is not in its tarball, whose "make test" prints the version.
# So each of our scripts must also print what it does in the stock build.
run_tests() {
  local root=$PWD/debian script
  export LD_LIBRARY_PATH=$root/liblua5.4-0/usr/lib/x86_64-linux-gnu
  try version prints '^Lua 5\.4' "$root/lua5.4/usr/bin/lua5.4" -v
  for script in "$here"/../programs/*.lua; do
    "$root/lua5.4/usr/bin/luac5.4" -o ../compiled "$script" &&
      "$root/lua5.4/usr/bin/lua5.4" ../compiled >../output &&
      echo "PASS 1 ${script##*/} prints $(cksum <../output)"
  done
}
