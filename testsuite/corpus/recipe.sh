# shellcheck shell=bash disable=SC2034,SC2154
# Loads the recipe $name, after the defaults and helpers that it may use.
# SPDX-License-Identifier: GPL-3.0-or-later

source_package=$name
needs=()    # Packages beyond the build dependencies.
products=() # What "build" makes of an upstream tarball; none for a Debian package.
options=() # For ccfi-buildpackage.
swap_flags=() # To build swaps/NAME.c in the built source.
jobs=2

# Both print a line "PASS|FAIL COUNT NAME" for each test, or batch of them.
# The first runs unprivileged in the built source, the second as root.
run_tests() { automake_results <../build.log; }
drive() { :; }

# try NAME COMMAND...: one test.
try() {
  if "${@:2}" >&2; then echo "PASS 1 $1"; else echo "FAIL 1 $1"; fi
}

# Runs a command, and keeps all that it prints in the log as well.
logged() {
  "$@" </dev/null 2>&1 | tee -a "$work/tests.log"
}

automake_results() {
  sed -nE 's/^(PASS|FAIL): (.*)/\1 1 \2/p'
}

gtest_results() {
  sed -nE 's/^\[ +OK \] ([^ ,]+).*/PASS 1 \1/p; s/^\[ +FAILED +\] ([^ ,]+\.[^ ,]+).*/FAIL 1 \1/p'
}

# prints PATTERN COMMAND...: whether its output has a line that matches.
prints() {
  local output
  output=$("${@:2}" 2>&1) && grep -qE -- "$1" <<<"$output"
}

# Repeats a command until it succeeds, for at most 20 seconds.
eventually() {
  local attempt
  for attempt in {1..100}; do
    "$@" && return
    sleep 0.2
  done
  return 1
}

listening() {
  prints . ss -Hltn "sport = :$1"
}

get() {
  curl --silent --show-error --noproxy '*' --max-time 20 --cacert certificate.pem "$@"
}

# A site for the web servers, with a certificate.
make_site() {
  mkdir -p site
  seq 100000 >site/numbers.txt
  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 2 \
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem 2>/dev/null
}

serves_numbers() {
  get --fail "$@" | cmp - site/numbers.txt
}

# shellcheck source=/dev/null
. "$here/recipes/$name.sh"
