# shellcheck shell=bash
# What test, test-long and run-dejagnu share.
# SPDX-License-Identifier: GPL-3.0-or-later

# begin RESULTS: builds, and starts the file of all results.
begin() {
  results=$1
  rm -f "$results"
  scripts/build
  : >"$results"
  if testsuite/emulator/needed; then stage "Fetching the emulator's kernel" "" emulator; fi
}

# in_time TITLE [SECONDS]: whether work that takes so long would end by
# $CCFI_DEADLINE, if there is one.  If not, it counts as skipped.
in_time() {
  [[ -n ${CCFI_DEADLINE:-} ]] && ((EPOCHSECONDS + ${2:-0} > CCFI_DEADLINE)) || return 0
  echo "UNSUPPORTED: $1: no time is left on this machine" | tee -a "$results"
  return 1
}

# stage TITLE SUMMARY ARGUMENT_OF_MAKE...: adds the results that make leaves in
# build/SUMMARY, if that is given.  A make that fails is always counted.
stage() {
  local title=$1 summary=${2:+build/$2} status=0 TIMEFORMAT="== $1: %0R s (CPU: %0U+%0S s)"
  in_time "$title" || return 0
  echo "== $title" >&2
  rm -f "$summary"
  time make --no-print-directory -C build "${@:3}" || status=$?
  [[ ! -e $summary ]] || cat "$summary" >>"$results"
  if ((status)) && ! grep -qs '^FAIL:' "$summary"; then
    echo "FAIL: $title: make failed" >>"$results"
  fi
}

finish() {
  echo "== Results, after $((SECONDS / 60)) min $((SECONDS % 60)) s; all are in $results"
  scripts/count-results "$results"
}
