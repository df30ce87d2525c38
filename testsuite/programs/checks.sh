# shellcheck shell=bash
# Verdicts for the file "summary".
# SPDX-License-Identifier: GPL-3.0-or-later

# check NAME COMMAND...: records whether COMMAND succeeds.  It runs in the
# background because a condition would switch off set -e inside it.
check() {
  local verdict=PASS
  "${@:2}" >log 2>&1 &
  wait $! || { verdict=FAIL; tail -n 30 log; }
  echo "$verdict: $1$(sed -n 's/^Pass .*/ (&)/p' log)" | tee -a summary
}
