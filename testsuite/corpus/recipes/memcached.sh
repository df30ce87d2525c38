# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

needs=(libcache-memcached-perl)
# Its copy of Lua is built with flags of its own, and so stays stock.
options=(--min-coverage 50)

prove_results() {
  sed -nE 's/^(t\/[^ ]+\.t) \.+ ok$/PASS 1 \1/p; s/^(t\/[^ ]+\.t) +\(Wstat.*/FAIL 1 \1/p
    s/^ok [0-9]+ - ([a-z_0-9]+)$/PASS 1 testapp \1/p'
}

# debian/rules deletes the tests of the proxy.
run_tests() {
  prove_results <../build.log
  tar --strip-components=1 --wildcards -xf "$download"/*.orig.tar.xz '*/t/proxy*'
  logged prove t/proxy*.t | prove_results
}

drive() {
  "$work/source/debian/memcached/usr/bin/memcached" -u nobody -l 127.0.0.1 -p 11211 >&2 &
  try start eventually listening 11211
  # shellcheck disable=SC2016 # Perl expands these.
  try "a client stores and fetches" perl -MCache::Memcached -e '
    $cache = Cache::Memcached->new (servers => ["127.0.0.1:11211"]);
    $cache->set ("key$_", "x" x $_) or die for 1 .. 2000;
    $cache->get ("key$_") eq "x" x $_ or die for 1 .. 2000'
  try "still running" kill $!
}
