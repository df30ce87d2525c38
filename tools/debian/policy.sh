# shellcheck shell=sh
# Whether a Debian build that has opted in is to be hardened.  Every route asks
# here.  It reads only the environment, since it runs for each compilation.
# SPDX-License-Identifier: GPL-3.0-or-later

# Sets features to those of the last hardening= in the builder's options, then
# those of the last in the maintainer's, as dpkg reads them.
read_features() {
  features=
  for options in "${DEB_BUILD_OPTIONS-}" "${DEB_BUILD_MAINT_OPTIONS-}"; do
    last=
    for word in $options; do
      case $word in hardening | hardening=*) last=${word#hardening} ;; esac
    done
    features="$features,${last#=}"
  done
}

# Sets no_ccfi, no_relro and no_bindnow, each to the feature that has switched
# it off, or to nothing.  As in dpkg, case does not count.  +all never asks for
# CCFI, so it does not undo -ccfi.
find_refusals() {
  read_features
  no_ccfi='' no_relro='' no_bindnow='' rest=$features,
  while [ -n "$rest" ]; do
    feature=${rest%%,*} rest=${rest#*,}
    case $feature in
    -*) refusal=$feature ;;
    +*) refusal= ;;
    *) continue ;;
    esac
    case ${feature#?} in
    [Cc][Cc][Ff][Ii]) no_ccfi=$refusal ;;
    [Rr][Ee][Ll][Rr][Oo]) no_relro=$refusal ;;
    [Bb][Ii][Nn][Dd][Nn][Oo][Ww]) no_bindnow=$refusal ;;
    [Aa][Ll][Ll]) no_ccfi=${refusal:-$no_ccfi} no_relro=$refusal no_bindnow=$refusal ;;
    esac
  done
}

# Sets exemption to the reason for leaving this build alone, or to nothing.
# Exits if the options ask for what CCFI cannot give.
# shellcheck disable=SC2034 # The callers read it.
decide() {
  set -f
  find_refusals
  exemption=
  for profile in ${DEB_BUILD_PROFILES-}; do
    case $profile in
    noccfi | cross | stage[0-9] | *.stage[0-9] | *bootstrap*)
      exemption="the build profile is $profile"
      ;;
    esac
  done
  [ -z "$no_ccfi" ] || exemption="the options have hardening=$no_ccfi"
  [ "${DEB_BUILD_ARCH:-amd64}" = amd64 ] || exemption="this is a cross build"
  [ "${DEB_HOST_ARCH:-amd64}" = amd64 ] || exemption="$DEB_HOST_ARCH is not amd64"
  [ -z "$exemption" ] && [ -n "$no_bindnow$no_relro" ] || return 0

  echo "ccfi: error: hardening=${no_bindnow:-$no_relro} conflicts with CCFI, which needs a" \
    "read-only GOT; add +relro,+bindnow after it, or opt out with hardening=-ccfi" >&2
  exit 1
}
