# shellcheck shell=bash
# What the tests of the packages share.
# SPDX-License-Identifier: GPL-3.0-or-later

tests=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
scratch=$(mktemp -d)
failures=0

finish() {
  local status=$?
  rm -rf "$scratch"
  exit $((status || failures))
}
trap finish EXIT
unset DEB_BUILD_OPTIONS DEB_BUILD_PROFILES
export CCFI_OPTIONS=syslog=0
ulimit -c 0

# check NAME COMMAND...: runs it under set -e, in an empty directory.  It is in
# the background because a condition would switch that off.
check() {
  (
    cd "$(mktemp -d -p "$scratch")" || exit
    set -ex
    "${@:2}"
  ) >"$scratch/log" 2>&1 &
  if wait $!; then
    echo "PASS: $1"
  else
    echo "FAIL: $1"
    tail -n 40 "$scratch/log" | sed 's/^/  | /'
    failures=1
  fi
}

# set -e ignores a command that starts with "!".
refute() {
  if "$@"; then return 1; fi
}

# fails_with PATTERN COMMAND...
fails_with() {
  refute "${@:2}" >"$scratch/failure" 2>&1
  grep -E -- "$1" "$scratch/failure" || { cat "$scratch/failure"; return 1; }
}

is_stopped() {
  fails_with '^ccfi: corrupt function pointer' "$1" attack
}

is_diverted() {
  local status=0
  "$1" attack || status=$?
  ((status == 42))
}

# sample RULES: makes the source package ./sample with debian/RULES as its rules,
# and goes there.
sample() {
  cp -r "$tests/sample" .
  cd sample || return
  mv build.mk Makefile
  install -m 755 "debian/$1" debian/rules
}

# Makes dpkg-buildflags use a patched copy of its vendor module.
patch_dpkg() {
  mkdir -p perl/Dpkg/Vendor
  cp /usr/share/perl5/Dpkg/Vendor/Debian.pm perl/Dpkg/Vendor
  filterdiff -i '*.pm' /usr/share/ccfi/dpkg-hardening-ccfi.patch | patch -d perl -p2
  export PERL5LIB=$PWD/perl
}

use_addon() {
  sed -i 's/^Build-Depends:.*/&, dh-sequence-ccfi/' debian/control
}

# Builds the sample, and unpacks its package into ../root.
build() {
  dpkg-buildpackage --no-sign --build=binary
  dpkg-deb --raw-extract ../sample_*.deb ../root
}

sample_is_hardened() {
  ccfi-check --strict --min-coverage 100 ../sample_*.deb
  grep '^Depends:.*libccfi2 (>= ' ../root/DEBIAN/control
  export LD_LIBRARY_PATH=$PWD/../root/usr/lib
  ../root/usr/bin/sample
  is_stopped ../root/usr/bin/sample
}

sample_is_stock() {
  refute grep -ri ccfi ../root/usr/{bin,lib}
  LD_LIBRARY_PATH=../root/usr/lib is_diverted ../root/usr/bin/sample
}
